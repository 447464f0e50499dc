-- Reads a whole shard, but for its long values.
-- KEYS: the home, the shard
-- ARGV: the layout
-- Returns STALE, or an intset's members, or a hash's names and values in turn. An intset's 0 may
-- belong to another shard.
-- include: shard
local words, found = redis.call(is_intset and 'SMEMBERS' or 'HGETALL', KEYS[2]), {}
if #words == 0 then
  return redis.call('EXISTS', home) == 1 and STALE or found
end
for i = 1, #words, is_intset and 1 or 2 do
  local field = words[i]
  if is_intset then
    found[#found + 1] = (field ~= '0' or lookup(KEYS[2], field)) and field or nil
  elseif field ~= '' then
    found[#found + 1] = string.byte(field) == DIGEST and redis.call('HGET', home, NAME .. field) or field
    found[#found + 1] = words[i + 1]
  end
end
return found
