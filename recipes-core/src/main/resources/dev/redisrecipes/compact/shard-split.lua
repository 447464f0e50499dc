-- Replaces a shard by two, if it is still a leaf. The next bit of each field's SHA-1 picks its half.
-- KEYS: the home, the bitmap of split nodes, the shard, its halves
-- ARGV: the layout, the shard's node, its depth
-- include: shard
local splits, shard = KEYS[2], KEYS[3]
local words = redis.call(is_intset and 'SMEMBERS' or 'HGETALL', shard)
if #words == 0 then
  return 0
end
create(KEYS[4])
create(KEYS[5])

local width, weight, halves = is_intset and 1 or 2, 2 ^ (23 - ARGV[3]), {{}, {}}
for i = 1, #words, width do
  local prefix = tonumber(string.sub(redis.sha1hex(words[i]), 1, 6), 16)
  local half = halves[math.floor(prefix / weight) % 2 + 1]
  for j = i, i + width - 1 do
    half[#half + 1] = words[j]
  end
end
for side, half in ipairs(halves) do
  if #half > 0 then
    redis.call(is_intset and 'SADD' or 'HSET', KEYS[3 + side], unpack(half))
  end
end
redis.call('SETBIT', splits, ARGV[2], '1')
redis.call('DEL', shard)
return 1
