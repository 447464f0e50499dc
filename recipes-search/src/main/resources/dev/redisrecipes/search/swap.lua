-- Changes an index's catalog if it is as expected, and creates or deletes first partitions with it.
-- KEYS: the catalog, then first partitions
-- ARGV: the expected and the new catalog; '+' or '-' for each partition; a name for a new one's state
-- Returns 1, or 0 if the catalog differs.
local catalog, expected, wanted, actions = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
if (redis.call('GET', catalog) or '') ~= expected then
  return 0
end
if not string.find(actions, '+', 1, true) then
  -- A first write that deletes lets the rest run on a full Redis. The catalog is set again below.
  redis.call('PERSIST', catalog)
end
if wanted == '' then
  redis.call('DEL', catalog)
else
  redis.call('SET', catalog, wanted)
end
for i = 2, #KEYS do
  if string.sub(actions, i - 1, i - 1) == '+' then
    redis.call('HSET', KEYS[i], 'latest', ARGV[4])
  else
    redis.call('UNLINK', KEYS[i])
  end
end
return 1
