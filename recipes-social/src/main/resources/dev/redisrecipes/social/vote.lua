-- Sets a user's vote on an article.
-- KEYS: the articles, the index, its votes
-- ARGV: the id, a vote's weight, the user, the vote (1, -1 or 0), the window in milliseconds
-- Returns the name of a VoteResult.
-- include: board
-- include: core/clock
local votes, weight, user, vote = KEYS[3], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local article = load_article(ARGV[1])
if not article then
  return 'NO_SUCH_ARTICLE'
elseif now >= article.time + ARGV[5] then
  return 'CLOSED'
end
local earlier = redis.call('HGET', votes, user) or '0'
if earlier == vote then
  return 'UNCHANGED'
elseif vote == '0' then
  redis.call('HDEL', votes, user)
else
  redis.call('HSET', votes, user, vote)
end

local groups = all_groups(article)
local old = members_of(article, groups, 's', weight)
article.ups = article.ups + (vote == '1' and 1 or 0) - (earlier == '1' and 1 or 0)
article.downs = article.downs + (vote == '-1' and 1 or 0) - (earlier == '-1' and 1 or 0)
save(article)
unlist(old) -- Its members by time keep the index from being emptied.
list(members_of(article, groups, 's', weight))
return 'COUNTED'
