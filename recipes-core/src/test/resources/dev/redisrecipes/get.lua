-- KEYS: a string
return redis.call('GET', KEYS[1])
