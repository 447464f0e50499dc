-- Deletes blocks of one partition.
-- KEYS: the directory, then each block's string
-- ARGV: each block's field
-- include: block
local growth = 0
for i, field in ipairs(ARGV) do
  growth = growth - count_of(redis.call('HGET', directory, field) or '')
  redis.call('HDEL', directory, field)
  redis.call('DEL', KEYS[i + 1])
end
add_to_size(growth)
return growth
