-- Reads a member's neighbourhood.
-- KEYS: a board
-- ARGV: the member, how many to read on each side
-- Returns {the first one's rank from 0, members and stored scores in turn}, with none if it is absent.
local rank = redis.call('ZRANK', KEYS[1], ARGV[1])
if not rank then
  return {0, {}}
end
local first = math.max(0, rank - ARGV[2])
return {first, redis.call('ZRANGE', KEYS[1], first, rank + ARGV[2], 'WITHSCORES')}
