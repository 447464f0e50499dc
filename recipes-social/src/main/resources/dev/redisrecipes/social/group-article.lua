-- Adds an article to a group, or removes it.
-- KEYS: the articles, the index
-- ARGV: the id, a vote's weight, the group, 1 to add, the most groups
-- Returns 1 if that changed anything, 0 if not, or -1 if it has too many groups.
-- include: board
local article, group, adding = load_article(ARGV[1]), ARGV[3], ARGV[4] == '1'
if not article then
  return 0
end
local place
for i, each in ipairs(article.groups) do
  place = each == group and i or place
end
if adding == (place ~= nil) then
  return 0
end
local members = members_of(article, { group }, 'st', tonumber(ARGV[2]))
if not adding then
  table.remove(article.groups, place)
  unlist(members)
elseif #article.groups >= tonumber(ARGV[5]) then
  return -1
else
  table.insert(article.groups, group)
  list(members)
end
save(article)
return 1
