-- Undoes a split, if both halves are empty leaves.
-- KEYS: the home, the bitmap of split nodes, the shard, its halves
-- ARGV: the layout, the shard's node
-- include: shard
if length(KEYS[4]) ~= 1 or length(KEYS[5]) ~= 1 then
  return 0
end
redis.call('DEL', KEYS[4], KEYS[5])
create(KEYS[3])
redis.call('SETBIT', KEYS[2], ARGV[2], '0')
return 1
