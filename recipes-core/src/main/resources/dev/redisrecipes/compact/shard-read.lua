-- Reads entries of one partition.
-- KEYS: the home, then shards
-- ARGV: the layout, '1' if values are wanted, each shard's node, then for each entry its shard's
--   place in KEYS and its field
-- Returns for each {value}, 0 if it is absent, or STALE to be asked again.
-- include: shard
local wants_values, results, bytes = ARGV[2] == '1', {}, 0
for i = #KEYS + 2, #ARGV, 2 do
  local shard, field, result = KEYS[tonumber(ARGV[i])], ARGV[i + 1], STALE
  if bytes < 262144 then
    local value = lookup(shard, field)
    if value then
      result = {not wants_values and '' or value == LONG and redis.call('HGET', home, field) or value}
      bytes = bytes + #result[1]
    elseif length(shard) > 0 or redis.call('EXISTS', home) == 0 then
      result = 0
    end
  end
  results[#results + 1] = result
end
return results
