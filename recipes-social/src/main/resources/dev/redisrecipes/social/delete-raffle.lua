-- Deletes a raffle with its entrants and draws.
-- KEYS: the raffle, its entrants
return redis.call('UNLINK', KEYS[1], KEYS[2])
