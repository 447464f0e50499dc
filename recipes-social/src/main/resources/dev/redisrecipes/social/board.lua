-- KEYS[1] holds the articles, and KEYS[2] every list of them: a sorted set of equal scores, in which
-- a member is its list's prefix, its rank, the article's number and its id.
-- include: core/when-full
local articles, index = KEYS[1], KEYS[2]
local STATE, EVERYTHING = '>I6I6I6I6', ''

local function load_article(id)
  local state = redis.call('HGET', articles, 'state:' .. id)
  if not state then
    return nil
  end
  local article, at = { id = id, groups = {} }, nil
  article.time, article.number, article.ups, article.downs, at = struct.unpack(STATE, state)
  while at <= #state do
    local group
    group, at = struct.unpack('>I2c0', state, at)
    article.groups[#article.groups + 1] = group
  end
  return article
end

local function pack_state(article)
  local parts = { struct.pack(STATE, article.time, article.number, article.ups, article.downs) }
  for i, group in ipairs(article.groups) do
    parts[i + 1] = struct.pack('>I2c0', #group, group)
  end
  return table.concat(parts)
end

local function save(article)
  redis.call('HSET', articles, 'state:' .. article.id, pack_state(article))
end

-- An article's members in the lists of these groups, by score ('s') or by time ('t') or both.
local function members_of(article, groups, orders, weight)
  local members = {}
  for order in string.gmatch(orders, '.') do
    -- The offset keeps a score that votes have pushed below zero in order.
    local rank = 2 ^ 52 + article.time + (order == 's' and weight * (article.ups - article.downs) or 0)
    local place = struct.pack('>I7I6', rank, article.number) .. article.id
    for _, group in ipairs(groups) do
      members[#members + 1] = order .. struct.pack('>I2c0', #group, group) .. place
    end
  end
  return members
end

local function all_groups(article)
  return { EVERYTHING, unpack(article.groups) }
end

local function list(members)
  local words = {}
  for i, member in ipairs(members) do
    words[2 * i - 1], words[2 * i] = '0', member
  end
  redis.call('ZADD', index, unpack(words))
end

local function unlist(members)
  redis.call('ZREM', index, unpack(members))
end
