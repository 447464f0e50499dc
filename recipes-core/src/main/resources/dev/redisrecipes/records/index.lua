-- A partition's index, which is the first three keys of each script:
--   expiries  a sorted set of the ids that expire, by when
--   ids       a sorted set of all ids, for listing
--   claims    a hash from each claim on a unique value to its id, and from '=' .. id to its claims
-- A script for one record has its hash as the fourth key, and its id as the first argument.
-- include: core/clock
local expiries, ids, claims, record = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

-- One claim for each unique field, which is '' where the record has null.
local function claims_of(id)
  local packed = redis.call('HGET', claims, '=' .. id)
  return packed and cmsgpack.unpack(packed) or {}
end

-- Takes ids out of the index. It may empty any of the three keys, so it comes last.
local function unlist(gone)
  local fields = {}
  for _, id in ipairs(gone) do
    fields[#fields + 1] = '=' .. id
    for _, claim in ipairs(claims_of(id)) do
      fields[#fields + 1] = claim
    end
  end
  redis.call('HDEL', claims, unpack(fields))
  redis.call('ZREM', ids, unpack(gone))
  redis.call('ZREM', expiries, unpack(gone))
end

-- Unlists some expired records, and returns how many. The second's margin is there because Redis
-- judges a TTL by the time at which the script began.
local function unlist_expired(most)
  local gone = redis.call('ZRANGEBYSCORE', expiries, '-inf', string.format('%.0f', now - 1000), 'LIMIT', '0', most)
  if #gone > 0 then
    unlist(gone)
  end
  return #gone
end

-- Gives the record a lifetime in milliseconds, unless that is '0'. Each such write also clears up
-- after more records than it adds.
local function renew(id, lifetime)
  if lifetime ~= '0' then
    local expiry = string.format('%.0f', now + lifetime)
    redis.call('ZADD', expiries, expiry, id)
    redis.call('PEXPIREAT', record, expiry)
    unlist_expired('16')
  end
end
