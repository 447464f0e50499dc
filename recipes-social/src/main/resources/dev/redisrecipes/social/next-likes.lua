-- Names some of the likes that are left of a user or an item, or ends the erasure if none is.
-- KEYS: the partition, the list
-- ARGV: the subject
-- Returns members with their scores, or {} once it is done.
-- include: partition
local erasing = 'erasing:' .. ARGV[1]
follow_up()
if redis.call('HEXISTS', state, erasing) == 0 then
  return {}
end
local left = redis.call('ZRANGE', KEYS[2], '0', '999', 'WITHSCORES')
if #left == 0 then
  redis.call('HDEL', state, erasing)
end
return left
