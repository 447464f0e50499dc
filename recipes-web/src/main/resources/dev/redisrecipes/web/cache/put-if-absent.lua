-- Stores an entry, in place of any claim, unless the key has one.
-- KEYS: the entry
-- ARGV: the new entry, its lifetime, the generation
-- Returns the entry that was kept, or ''.
-- include: cache/entry
local kept = read_entry(tonumber(ARGV[3]))
if kept then
  return kept
end
local claim = read_claim()
redis.call('SET', key, ARGV[1], 'PX', ARGV[2])
wake_waiters(claim)
return ''
