-- Adds to a count.
-- KEYS: the count
-- ARGV: the amount
-- Returns the sum as a string, which keeps all its digits.
redis.call('INCRBY', KEYS[1], ARGV[1])
return redis.call('GET', KEYS[1])
