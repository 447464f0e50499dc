-- Touches a key after it has emptied it, as no recipe may.
-- KEYS: a list
redis.call('LPOP', KEYS[1])
return redis.call('LLEN', KEYS[1])
