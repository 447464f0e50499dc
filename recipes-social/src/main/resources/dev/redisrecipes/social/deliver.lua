-- Puts a post in its place in home timelines that lack it.
-- KEYS: the partition, then the home timelines
-- ARGV: the ref, the capacity of a timeline
-- include: partition
-- include: refs
local ref, capacity = ARGV[1], tonumber(ARGV[2])
local call, keys = redis.call, KEYS
local trim_above = capacity + capacity / 16 -- Reads stop at the capacity, so trimming can be rare.

-- Returns the timeline's new length, or 0.
local function insert(home)
  local head = call('LINDEX', home, '0')
  if head == ref then
    return 0
  elseif not head or older(head, ref) then
    return call('LPUSH', home, ref)
  end
  -- A post that lost a race belongs near the front.
  local length = call('LLEN', home)
  local index = index_after(home, math.min(length, 7), ref)
  if index == 7 then
    index = index_after(home, length, ref)
  end
  local before = call('LINDEX', home, index - 1)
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
