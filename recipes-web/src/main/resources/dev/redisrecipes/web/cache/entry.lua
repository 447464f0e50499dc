-- A cache entry is one string: its kind, the generation that it belongs to, and the rest.
-- The kinds are V (a value), A (absence) and L (a claim, while a load runs).
-- include: core/wake
local key = KEYS[1]
local CLAIM = '>c1ddss'

-- A claim outlasts its lease by this much, so that a load that overran may still store its value.
local GRACE = 600000

-- The claim in the key, if it holds one. It copies no value.
local function read_claim()
  if redis.call('GETRANGE', key, 0, 0) ~= 'L' then
    return nil
  end
  local stored = redis.call('GET', key)
  local _, generation, lease_end, fence, holder, rest = struct.unpack(CLAIM, stored)
  return {
    generation = generation, lease_end = lease_end, fence = fence, holder = holder,
    waiters = string.sub(stored, rest)
  }
end

local function wake_waiters(claim)
  if claim then
    for client in string.gmatch(claim.waiters, '%S+') do
      wake(client, 'cache', claim.holder)
    end
  end
end

-- The value or absence in the key, unless it is from before this generation.
local function read_entry(generation)
  local head = redis.call('GETRANGE', key, 0, 8)
  if #head == 9 then
    local kind, its_generation = struct.unpack('>c1d', head)
    if (kind == 'V' or kind == 'A') and its_generation >= generation then
      return redis.call('GET', key)
    end
  end
  return nil
end

-- A full Redis lets a script run if its first write adds nothing.
local function run_even_when_full()
  redis.call('PEXPIRE', key, GRACE)
end
