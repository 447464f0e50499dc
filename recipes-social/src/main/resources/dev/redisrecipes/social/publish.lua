-- Adds a post to its author's profile or removes it, and names the next followers to tell.
-- KEYS: the partition, its removals, the profile, the followers
-- ARGV: 1 to add, the ref, the author, and the score and name of the last follower told or ''
-- Returns {followers, the score of the last of them if there are more or ''}.
-- include: removals
-- include: core/page
local profile, followers = KEYS[3], KEYS[4]
local adding, ref, author, score, last = ARGV[1] == '1', ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local BATCH, NOBODY = 1000, { {}, '' }
follow_up()
if not adding then
  note_removal(profile, ref, digits(now_micros))
  redis.call('ZREM', profile, ref)
elseif removed_at(profile, ref) > 0 then
  return NOBODY
else
  redis.call('ZADD', profile, '0', ref)
end
if redis.call('HGET', state, 'popular:' .. author) == 'merged' then
  return NOBODY
end
local first = score == '' and 0 or rank_after(followers, 'ZRANGE', false, score, last)
local names = redis.call('ZRANGE', followers, first, first + BATCH)
if #names <= BATCH then
  return { names, '' }
end
names[BATCH + 1] = nil
return { names, redis.call('ZSCORE', followers, names[BATCH]) }
