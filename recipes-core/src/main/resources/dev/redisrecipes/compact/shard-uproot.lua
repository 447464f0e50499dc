-- Deletes a partition that is one empty shard.
-- KEYS: the home, the bitmap of split nodes, the root shard
if redis.call('HGET', KEYS[1], '') ~= '0' or redis.call('EXISTS', KEYS[3]) == 0 then
  return 0
end
return redis.call('DEL', KEYS[1], KEYS[2], KEYS[3])
