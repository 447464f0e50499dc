-- Gives the caller the right to load a missing entry, unless another load has it.
-- KEYS: the entry
-- ARGV: the generation, the load's id, its lease, an entry that the caller cannot decode or ''
-- Returns {'found', entry}, {'granted', fence} or {'busy', the other load's id}.
-- include: cache/lease
local generation, id, lease, undecodable = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3]), ARGV[4]

local entry = read_entry(generation)
if entry and entry ~= undecodable then
  return {'found', entry}
end

local old = read_claim()
local claim = {generation = generation, holder = id, lease_end = now + lease, waiters = ''}
if old and old.generation >= generation then
  if old.holder == id then
    return {'granted', old.fence}
  elseif old.lease_end > now then
    return {'busy', old.holder}
  end
  -- Nothing was invalidated since the overdue load began, so the first of the two to end may store.
  claim.generation, claim.fence = old.generation, old.fence
else
  -- With the time in it, a late copy of this call cannot bring back a fence that was invalidated.
  claim.fence = string.format('%s@%.0f', id, now_micros)
end
write_claim(claim)
wake_waiters(old)
return {'granted', claim.fence}
