-- Names some of what is left of a user, or ends the erasure if nothing is.
-- KEYS: the partition, whom the user follows, the followers, the profile, the popular followed, the home
-- ARGV: the user
-- Returns {followed with scores, followers with scores, refs}, or nil once the user is gone.
-- include: partition
local user = ARGV[1]
follow_up()
if redis.call('HEXISTS', state, 'erasing:' .. user) == 0 then
  return false
end
local followed = redis.call('ZRANGE', KEYS[2], '0', '499', 'WITHSCORES')
local followers = redis.call('ZRANGE', KEYS[3], '0', '499', 'WITHSCORES')
-- Posts go last, when no follower is left to tell.
local refs = #followers == 0 and redis.call('ZRANGE', KEYS[4], '0', '499') or {}
if #followed + #followers + #refs > 0 then
  return { followed, followers, refs }
end
redis.call('HDEL', state, 'erasing:' .. user, 'popular:' .. user)
redis.call('UNLINK', KEYS[5], KEYS[6])
return false
