-- Adds to a count, which would do harm if repeated.
-- KEYS: the count
-- ARGV: the amount
-- Returns {the new count, {a string that is not text}}.
return { redis.call('INCRBY', KEYS[1], ARGV[1]), { '\0\255' } }
