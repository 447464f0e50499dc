-- Takes a deleted post out of home timelines.
-- KEYS: the partition, then the home timelines
-- ARGV: the ref
-- include: partition
follow_up()
for i = 2, #KEYS do
  redis.call('LREM', KEYS[i], '1', ARGV[1])
end
return 0
