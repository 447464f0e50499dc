-- Makes a home timeline agree with whether its owner follows an author just now.
-- KEYS: the partition, whom the owner follows, the popular among them, the home timeline
-- ARGV: the author, 1 if popular, the capacity, then the author's recent refs, newest first
-- include: partition
-- include: refs
local following, merged, home = KEYS[2], KEYS[3], KEYS[4]
local author, popular, capacity = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3])

local function with_recent(refs)
  local all, i, j = {}, 1, 4
  while #all < capacity and (refs[i] or ARGV[j]) do
    local kept, recent = refs[i], ARGV[j]
    if kept == recent then
      j = j + 1
    elseif not recent or (kept and older(recent, kept)) then
      all[#all + 1], i = kept, i + 1
    else
      all[#all + 1], j = recent, j + 1
    end
  end
  return all
end

local function without_author(refs)
  local rest = {}
  for _, ref in ipairs(refs) do
    if author_of(ref) ~= author then
      rest[#rest + 1] = ref
    end
  end
  return rest
end

-- The new refs go in behind the old, so that the list is never empty on the way.
local function replace(old, new)
  for first = 1, #new, 1000 do
    redis.call('RPUSH', home, unpack(new, first, math.min(first + 999, #new)))
  end
  redis.call('LTRIM', home, #old, '-1')
end

follow_up()
if not redis.call('ZSCORE', following, author) then
  redis.call('ZREM', merged, author)
  local refs = redis.call('LRANGE', home, '0', '-1')
  local rest = without_author(refs)
  if #rest < #refs then
    replace(refs, rest)
  end
elseif popular then
  redis.call('ZADD', merged, '0', author)
elseif ARGV[4] then
  note_newest(state, ARGV[4])
  local refs = redis.call('LRANGE', home, '0', '-1')
  replace(refs, with_recent(refs))
end
return 0
