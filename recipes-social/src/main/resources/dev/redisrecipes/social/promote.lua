-- Ends the fan-out of an author's posts, now that every follower merges them in.
-- KEYS: the partition
-- ARGV: the author, the token of this promotion
-- include: partition
follow_up()
if redis.call('HGET', state, 'popular:' .. ARGV[1]) == ARGV[2] then
  redis.call('HSET', state, 'popular:' .. ARGV[1], 'merged')
end
return 0
