-- Drops an item's version, so that nobody looks for its pages again.
-- KEYS: the hash of versions
-- ARGV: the item
local versions = KEYS[1]
-- The first write lets this run on a full Redis, and the second gives WAIT something to confirm.
redis.call('PERSIST', versions)
redis.call('HSET', versions, '', '')
return redis.call('HDEL', versions, ARGV[1])
