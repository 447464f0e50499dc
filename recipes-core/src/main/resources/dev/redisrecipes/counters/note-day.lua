-- Notes that a day is about to get data.
-- KEYS: the structure's days
-- ARGV: the day, the structure's name, its zone, its retention in milliseconds or ''
redis.call('HSET', KEYS[1], ARGV[1], '', '#name', ARGV[2], '#zone', ARGV[3], '#retention', ARGV[4])
return 0
