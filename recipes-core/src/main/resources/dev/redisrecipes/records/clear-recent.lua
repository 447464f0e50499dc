-- Deletes a list.
-- KEYS: the list
return redis.call('DEL', KEYS[1])
