-- KEYS[1] is the partition's own hash.
-- include: core/clock
-- include: core/when-full
local state = KEYS[1]

local function digits(number)
  return string.format('%.0f', number)
end

-- Takes `count` stamps and returns the last. They are microseconds, but rise even if the clock falls.
local function take_stamps(count)
  local last = math.max(tonumber(redis.call('HGET', state, 'stamp') or 0), now_micros - 1) + count
  redis.call('HSET', state, 'stamp', digits(last))
  return last
end

-- Begins a script that finishes work which is already accepted. It runs on a full Redis, and even
-- a repeat writes something for WAIT to confirm.
local function follow_up()
  run_even_when_full(state)
  redis.call('HINCRBY', state, 'follow-ups', '1')
end
