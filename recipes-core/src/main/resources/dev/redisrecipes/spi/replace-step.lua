-- Puts the rest of a step in its place.
-- KEYS: the outbox
-- ARGV: the step, then the words of the rest
-- Returns the new step, or nil if somebody else has got further.
-- include: outbox
local outbox, old = KEYS[1], table.remove(ARGV, 1)
if not redis.call('ZSCORE', outbox, old) then
  return false
end
redis.call('ZREM', outbox, '') -- A delete first lets it run on a full Redis.
local step = add_step(outbox, ARGV)
redis.call('ZREM', outbox, old)
return step
