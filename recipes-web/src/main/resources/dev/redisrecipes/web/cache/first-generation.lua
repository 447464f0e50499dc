-- Begins a generation if there is none. Entries from before an eviction of the key are too old for it.
-- KEYS: the generation
-- Returns the generation.
-- include: core/clock
redis.call('SET', KEYS[1], string.format('%.0f', now_micros), 'NX')
return redis.call('GET', KEYS[1])
