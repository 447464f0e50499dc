-- A later stretch of a home timeline.
-- KEYS: the home timeline
-- ARGV: the last ref seen, how many refs, the capacity
-- Returns the refs.
-- include: refs
local home = KEYS[1]
local first = index_after(home, redis.call('LLEN', home), ARGV[1])
return redis.call('LRANGE', home, first, math.min(first + ARGV[2], tonumber(ARGV[3])) - 1)
