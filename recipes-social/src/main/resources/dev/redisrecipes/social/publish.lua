-- Adds posts to their author's profile or removes them, and names the next followers to tell.
-- KEYS: the partition, its removals, the profile, the followers
-- ARGV: 1 to add, the author, the score and name of the last follower told or '' twice, then the refs
-- Returns {followers, the score of the last of them if there are more or ''}.
-- include: removals
-- include: core/page
local profile, followers = KEYS[3], KEYS[4]
local adding, author, score, last = ARGV[1] == '1', ARGV[2], ARGV[3], ARGV[4]
local BATCH = 1000
follow_up()
for i = 5, #ARGV do
  if not adding then
    note_removal(profile, ARGV[i], digits(now_micros))
  elseif removed_at(profile, ARGV[i]) == 0 then
    redis.call('ZADD', profile, '0', ARGV[i])
  end
end
if not adding then
  redis.call('ZREM', profile, unpack(ARGV, 5))
end
if redis.call('HGET', state, 'popular:' .. author) == 'merged' then
  return { {}, '' }
end
local first = score == '' and 0 or rank_after(followers, 'ZRANGE', false, score, last)
local names = redis.call('ZRANGE', followers, first, first + BATCH)
if #names <= BATCH then
  return { names, '' }
end
names[BATCH + 1] = nil
return { names, redis.call('ZSCORE', followers, names[BATCH]) }
