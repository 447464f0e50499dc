-- Empties a cart. The marks of its merges stay, so that none is applied again.
-- KEYS: the user's cart, or the guest's login
-- ARGV: the field
return redis.call('HDEL', KEYS[1], ARGV[1])
