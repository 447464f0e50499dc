-- Removes a record.
-- KEYS: see index.lua
-- ARGV: the id
-- Returns 1 if there was one.
-- include: index
local removed = redis.call('DEL', record)
unlist({ARGV[1]})
return removed
