-- Stores an entry, in place of any claim.
-- KEYS: the entry
-- ARGV: the new entry, its lifetime, and a generation if an entry of that is to be kept
-- Returns the entry that was kept, or ''.
-- include: cache/entry
local kept = ARGV[3] and read_entry(tonumber(ARGV[3]))
if kept then
  return kept
end
local claim = read_claim()
redis.call('SET', key, ARGV[1], 'PX', ARGV[2])
wake_waiters(claim)
return ''
