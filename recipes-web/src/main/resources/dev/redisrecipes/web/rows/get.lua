-- KEYS: a partition's hash
-- ARGV: the fields of a row's state and value
-- Returns those two, and the time in microseconds.
-- include: core/clock
local row = redis.call('HMGET', KEYS[1], ARGV[1], ARGV[2])
return {row[1], row[2], now_micros}
