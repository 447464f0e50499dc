-- Puts a post in its place in home timelines that lack it.
-- KEYS: the partition, then the home timelines
-- ARGV: the ref, the capacity of a timeline
-- include: partition
-- include: refs
local ref, capacity = ARGV[1], tonumber(ARGV[2])
local call, keys = redis.call, KEYS
local trim_above = capacity + capacity / 16 -- Reads stop at the capacity, so trimming can be rare.

-- Most timelines begin with the same few refs, so each is compared once.
local is_older = setmetatable({}, {
  __index = function(known, other)
    known[other] = older(other, ref)
    return known[other]
  end,
})

-- Returns the timeline's new length, or 0.
local function insert(home)
  -- A post that lost a race belongs near the front.
  local front = call('LRANGE', home, '0', '3')
  if not front[1] or is_older[front[1]] then
    return call('LPUSH', home, ref)
  end
  local before = front[1]
  for i = 2, #front do
    if is_older[front[i]] then
      return before == ref and 0 or call('LINSERT', home, 'AFTER', before, ref)
    end
    before = front[i]
  end
  local length = call('LLEN', home)
  local index = index_after(home, length, ref)
  before = call('LINDEX', home, index - 1)
  if before == ref or index >= capacity then
    return 0
  end
  return index == length and call('RPUSH', home, ref) or call('LINSERT', home, 'AFTER', before, ref)
end

follow_up()
local goes_first = note_newest(state, ref)
for i = 2, #keys do
  local home = keys[i]
  if (goes_first and call('LPUSH', home, ref) or insert(home)) > trim_above then
    call('LTRIM', home, '0', capacity - 1)
  end
end
return 0
