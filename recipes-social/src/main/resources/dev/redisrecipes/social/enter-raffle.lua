-- Enters those who have not entered yet.
-- KEYS: the raffle, its entrants
-- ARGV: the entrants
-- Returns how many are new.
local raffle, entrants = KEYS[1], KEYS[2]
local entered, left = redis.call('ZCARD', entrants), tonumber(redis.call('HGET', raffle, 'left') or 0)
local added = 0
for _, entrant in ipairs(ARGV) do
  if redis.call('ZADD', entrants, 'NX', entered + added, entrant) == 1 then
    redis.call('HSET', raffle, left + added, entrant)
    added = added + 1
  end
end
if added > 0 then
  redis.call('HSET', raffle, 'left', left + added)
end
return added
