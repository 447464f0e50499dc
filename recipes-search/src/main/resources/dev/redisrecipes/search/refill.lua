-- Extends a list that has run short, from the branches below its prefix.
-- KEYS: the autocomplete
-- ARGV: the prefix
-- Returns the prefixes that are still to be refilled.
-- include: completions
local prefix = ARGV[1]
local from, to = '[' .. prefix .. '\0', '(' .. prefix .. '\1'
local fence = last_listed(prefix)
if not fence or not is_fence(fence) or redis.call('ZLEXCOUNT', set, from, to) > LEAST_LISTED then
  return {}
end
local known = string.sub(fence, #prefix + 2)
local candidates = {}

local function offer(rank)
  candidates[#candidates + 1] = prefix .. '\0' .. rank
end

-- Offers the next members that sort by rank after `start`, and fences off any more. Returns their count.
local function offer_ranked(start, stop)
  local members = range('(' .. start .. known, '(' .. stop, MOST_UNLISTED)
  for _, member in ipairs(members) do
    offer(string.sub(member, #start + 1))
  end
  if #members == MOST_UNLISTED and not is_fence(members[#members]) then
    offer(string.sub(members[#members], #start + 1) .. '\255')
  end
  return #members
end

offer_ranked(prefix .. '\1', prefix .. '\2')
local first = range('[' .. prefix .. '\2', '(' .. prefix .. '\255', 1)[1]
while first do
  local child = string.sub(first, 1, #prefix + 1)
  local owner = list_of(first)
  if not owner then
    for _, member in ipairs(range('[' .. child, '(' .. child .. '\255', -1)) do
      offer(rank_of_entry(member))
    end
  elseif offer_ranked(owner .. '\0', owner .. '\1') == 0 and is_fence(last_listed(owner)) then
    -- The child knows no further than this list, so it is short too.
    return { owner, prefix }
  end
  first = range('[' .. child .. '\255', '(' .. prefix .. '\255', 1)[1]
end

-- A first write that deletes lets the rest run on a full Redis.
redis.call('ZREM', set, '')
add_all(candidates)
local nearest_fence
for _, member in ipairs(range('(' .. fence, to, MOST_LISTED + 1)) do
  nearest_fence = nearest_fence or (is_fence(member) and member)
end
redis.call('ZADD', set, 0, '\255')
redis.call('ZREM', set, fence)
local short = trim(prefix, nearest_fence)
redis.call('ZREM', set, '\255')
return short and { prefix } or {}
