-- Removes every entry. It is a script so that a repeat cannot remove later ones.
-- KEYS: the autocomplete
-- Returns 1 if there were any.
return redis.call('UNLINK', KEYS[1])
