-- Begins a generation later than any before, even one whose key was evicted.
-- KEYS: the generation
-- include: core/clock
local last = tonumber(redis.call('GET', KEYS[1])) or 0
-- A first write that adds nothing lets this run on a full Redis.
redis.call('PERSIST', KEYS[1])
redis.call('SET', KEYS[1], string.format('%.0f', math.max(last + 1, now_micros)))
return 0
