-- A stretch of a home timeline.
-- KEYS: the home timeline, whom its owner follows, the popular among them
-- ARGV: the last ref seen or '', how many refs, the capacity
-- Returns {refs, up to 1,001 popular authors, the authors of either who are no longer followed}.
-- include: refs
local home, following, merged = KEYS[1], KEYS[2], KEYS[3]
local after, capacity = ARGV[1], tonumber(ARGV[3])
local first = after == '' and 0 or index_after(home, redis.call('LLEN', home), after)
local refs = redis.call('LRANGE', home, first, math.min(first + ARGV[2], capacity) - 1)
local popular = redis.call('ZRANGE', merged, '0', '1000')

local authors, seen, unfollowed = { unpack(popular) }, {}, {}
for i = 1, #refs do
  local author = author_of(refs[i])
  if not seen[author] then
    seen[author], authors[#authors + 1] = true, author
  end
end
if #authors > 0 then
  local scores = redis.call('ZMSCORE', following, unpack(authors))
  for i = 1, #authors do
    if not scores[i] then
      unfollowed[#unfollowed + 1] = authors[i]
    end
  end
end
return { refs, popular, unfollowed }
