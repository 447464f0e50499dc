-- Runs a command on one key, so that it gets a receipt.
-- KEYS: the key
-- ARGV: the command, then its arguments
-- Returns 0.
redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
return 0
