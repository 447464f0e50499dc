-- Posts an article with its author's vote, unless its id is taken.
-- KEYS: the articles, the index, its votes
-- ARGV: the id, a vote's weight, the author, the body, then its distinct groups
-- Returns {the article's state, its body if it is an earlier one or else ''}.
-- include: board
-- include: core/clock
local id, weight, author, body = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local earlier = redis.call('HMGET', articles, 'state:' .. id, 'body:' .. id)
if earlier[1] then
  return earlier
end
local number = redis.call('HINCRBY', articles, 'posted', '1')
local article = { id = id, time = now, number = number, ups = 1, downs = 0, groups = { unpack(ARGV, 5) } }
local state = pack_state(article)
redis.call('HSET', articles, 'state:' .. id, state, 'body:' .. id, body)
redis.call('HSET', KEYS[3], author, '1')
list(members_of(article, all_groups(article), 'st', weight))
return { state, '' }
