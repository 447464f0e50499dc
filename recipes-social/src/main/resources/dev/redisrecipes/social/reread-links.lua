-- Tells how links stand now, for a step that may be old.
-- KEYS: the partition, then each link's list
-- ARGV: each link's far end
-- Returns a new stamp, then for each link since when it exists or ''.
-- include: partition
run_even_when_full(state)
local reply = { take_stamps(1) }
for i, to in ipairs(ARGV) do
  reply[i + 1] = redis.call('ZSCORE', KEYS[i + 1], to) or ''
end
return reply
