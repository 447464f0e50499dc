-- An outbox is a sorted set of steps, each scored by the time from which anybody may take it up.
-- include: clock
local step_due = string.format('%.0f', now + 3000)

-- Notes a step, which is a list of a few strings or whole numbers, and returns it for Outbox.finish.
local function add_step(outbox, words)
  local packed = {}
  for i, word in ipairs(words) do
    local text = type(word) == 'number' and string.format('%.0f', word) or word
    packed[i] = struct.pack('>I4', #text) .. text
  end
  local body, stamp = table.concat(packed), now_micros
  while true do
    local step = struct.pack('>d', stamp) .. body
    if redis.call('ZADD', outbox, 'NX', step_due, step) == 1 then
      return step
    end
    stamp = stamp + 1
  end
end
