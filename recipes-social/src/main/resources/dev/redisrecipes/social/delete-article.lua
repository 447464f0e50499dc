-- Deletes an article with its votes.
-- KEYS: the articles, the index, its votes
-- ARGV: the id, a vote's weight
-- Returns 1, or 0 if there is none.
-- include: board
local article = load_article(ARGV[1])
if not article then
  return 0
end
redis.call('HDEL', articles, 'state:' .. article.id, 'body:' .. article.id)
redis.call('UNLINK', KEYS[3])
unlist(members_of(article, all_groups(article), 'st', tonumber(ARGV[2])))
return 1
