-- Reads parts of blocks of one partition.
-- KEYS: the directory, then each block's string
-- ARGV: for each block its field, and the first and last byte that are wanted if it is dense
-- Returns for each {bytes} if it is dense, or else its sparse cells.
-- include: block
local results = {}
for i = 1, #KEYS - 1 do
  local state = redis.call('HGET', directory, ARGV[3 * i - 2]) or ''
  results[i] = is_dense(state) and {redis.call('GETRANGE', KEYS[i + 1], ARGV[3 * i - 1], ARGV[3 * i])} or state
end
return results
