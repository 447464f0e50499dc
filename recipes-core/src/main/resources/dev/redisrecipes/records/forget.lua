-- Frees the unique values of a record that has expired or been evicted.
-- KEYS: see index.lua
-- ARGV: the id
-- Returns 1 if the record has gone, and 0 if it exists.
-- include: index
if redis.call('EXISTS', record) == 1 then
  return 0
end
unlist({ARGV[1]})
return 1
