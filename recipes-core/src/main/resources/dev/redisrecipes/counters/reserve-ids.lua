-- Reserves the next block of ids. A repeat reserves another, and only wastes the first.
-- KEYS: the last id that was reserved
-- ARGV: the size of a block, an id that the block must come after, '1' if it must also come after the clock
-- Returns the block's last id as a string.
-- include: core/clock
local stored = redis.call('GET', KEYS[1]) or '-1'

-- Compared as digits, since a double is not exact. The one negative number is -1.
local function later(a, b)
  if a == '-1' or b == '-1' then
    return a == '-1' and b or a
  end
  return (#a > #b or (#a == #b and a > b)) and a or b
end

local floor = later(stored, ARGV[2])
if ARGV[3] == '1' then
  floor = later(floor, string.format('%.0f', now_micros))
end
redis.call('SET', KEYS[1], floor)
redis.call('INCRBY', KEYS[1], ARGV[1])
return redis.call('GET', KEYS[1])
