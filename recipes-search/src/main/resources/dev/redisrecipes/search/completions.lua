-- An autocomplete is the sorted set KEYS[1], whose scores are all 0, so that it sorts by bytes:
--
--   key \1 rank              an entry, under each of its folded keys
--   prefix \0 rank           the list of a prefix that has had many matches: the best of them
--   prefix \0 rank \255      a fence, which ends a list that does not hold all matches
--   \255 identity \0 record  all that is known of an entry
--
-- A rank is 8 bytes that sort the heaviest first, then the entry's label. Lists stand only where keys
-- branch, as in a radix tree: a shorter prefix with the same matches shares the list. So the range of a
-- prefix begins with the list of all its matches, or else is short, and one command reads either.
-- Lua compares strings by the server's locale, so all ordering is left to Redis.
local set = KEYS[1]
local MOST_UNLISTED = 32
local MOST_LISTED = 128
local LEAST_LISTED = 100
local RECORD = '>dI4c0I4c0'

local function range(from, to, limit)
  return redis.call('ZRANGEBYLEX', set, from, to, 'LIMIT', 0, limit)
end

local function is_fence(member)
  return string.byte(member, -1) == 255
end

local function last_listed(prefix)
  return redis.call('ZREVRANGEBYLEX', set, '(' .. prefix .. '\1', '[' .. prefix .. '\0', 'LIMIT', 0, 1)[1]
end

-- The prefix whose list a member is in, or false for an entry.
local function list_of(member)
  local mark = string.find(member, '[%z\1]')
  return string.byte(member, mark) == 0 and string.sub(member, 1, mark - 1)
end

local function rank_of_entry(member)
  return string.sub(member, string.find(member, '\1', 1, true) + 1)
end

local function add_all(members)
  for from = 1, #members, 1000 do
    local arguments = {}
    for i = from, math.min(#members, from + 999) do
      arguments[#arguments + 1] = '0'
      arguments[#arguments + 1] = members[i]
    end
    redis.call('ZADD', set, unpack(arguments))
  end
end

-- Cuts a list at its fence, if it has one, and to its greatest length. Returns whether it is short.
local function trim(prefix, fence)
  local from, to = '[' .. prefix .. '\0', '(' .. prefix .. '\1'
  if fence then
    redis.call('ZREMRANGEBYLEX', set, '(' .. fence, to)
  end
  local count = redis.call('ZLEXCOUNT', set, from, to) - (fence and 1 or 0)
  if count > MOST_LISTED then
    local excess = count - MOST_LISTED + (fence and 1 or 0)
    local last = redis.call('ZREVRANGEBYLEX', set, to, from, 'LIMIT', excess, 1)[1]
    redis.call('ZREMRANGEBYLEX', set, '(' .. last, to)
    redis.call('ZADD', set, 0, last .. '\255')
  end
  return fence and count < LEAST_LISTED
end

local function record_of(identity)
  local member = range('[\255' .. identity .. '\0', '(\255' .. identity .. '\1', 1)[1]
  if member then
    local weight, label, keys, details = struct.unpack(RECORD, member, #identity + 3)
    return { member = member, weight = weight, label = label, keys = keys, details = string.sub(member, details) }
  end
end
