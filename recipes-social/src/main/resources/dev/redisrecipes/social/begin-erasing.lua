-- Records that a subject is to be erased.
-- KEYS: the partition, its outbox, and any key that goes at once
-- ARGV: the caller's settings, the subject
-- Returns the step.
-- include: partition
-- include: core/outbox
run_even_when_full(state)
if KEYS[3] then
  redis.call('UNLINK', KEYS[3])
end
redis.call('HSET', state, 'erasing:' .. ARGV[2], '')
return add_step(KEYS[2], { 'erase', ARGV[1], ARGV[2] })
