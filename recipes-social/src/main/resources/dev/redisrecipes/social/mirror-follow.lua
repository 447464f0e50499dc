-- Copies a follow to the author's followers, and notices when that makes the author popular.
-- KEYS: the partition, its removals, the followers, the profile, the outbox
-- ARGV: those of mirror, the author, how many posts to bring, above how many followers one is popular
-- Returns {1 if the author is popular, their recent refs if not, a new step or ''}.
-- include: mirror
-- include: core/outbox
local profile, outbox, author = KEYS[4], KEYS[5], ARGV[4]
mirror()
if since == '' then
  return { 0, {}, '' }
elseif redis.call('HEXISTS', state, 'popular:' .. author) == 1 then
  return { 1, {}, '' }
elseif redis.call('ZCARD', reverse) > tonumber(ARGV[6]) then
  local token = digits(take_stamps(1))
  redis.call('HSET', state, 'popular:' .. author, token)
  return { 1, {}, add_step(outbox, { 'promote', author, token, '' }) }
end
return { 0, redis.call('ZREVRANGE', profile, '0', ARGV[5] - 1), '' }
