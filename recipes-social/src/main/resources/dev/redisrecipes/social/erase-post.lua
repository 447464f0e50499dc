-- Deletes a post, unless its id has been used again.
-- KEYS: the partition, the post
-- ARGV: its header
-- include: partition
follow_up()
if redis.call('GETRANGE', KEYS[2], '0', #ARGV[1] - 1) == ARGV[1] then
  redis.call('DEL', KEYS[2])
end
return 0
