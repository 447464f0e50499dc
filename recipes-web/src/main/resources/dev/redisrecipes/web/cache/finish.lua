-- Ends a load, and stores its result unless the entry was invalidated or replaced meanwhile.
-- KEYS: the entry
-- ARGV: the load's id, its fence, the entry or '' to store nothing, the entry's lifetime
-- include: cache/entry
local id, fence, entry, lifetime = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local claim = read_claim()
if not claim or claim.fence ~= fence then
  return 0
end
local stored = entry ~= '' and not redis.pcall('SET', key, entry, 'PX', lifetime).err
if not stored and claim.holder == id then
  redis.call('DEL', key)
end
wake_waiters(claim)
return 0
