-- Records that a user is to be erased.
-- KEYS: the partition, its outbox, the home timeline
-- ARGV: the caller's settings, the user
-- Returns the step.
-- include: partition
-- include: core/outbox
redis.call('UNLINK', KEYS[3])
redis.call('HSET', state, 'erasing:' .. ARGV[2], '')
return add_step(KEYS[2], { 'erase', ARGV[1], ARGV[2] })
