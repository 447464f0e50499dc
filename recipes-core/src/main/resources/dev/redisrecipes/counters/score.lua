-- Changes scores. A sorted set holds each score times `sign`, so that the best comes first and ties
-- go by the member's bytes.
-- KEYS: the all-time board, then days' boards
-- ARGV: the sign, then for each change its kind ('add', 'set' or 'best'), its day's place in KEYS or
--   0, the member and the points
-- Returns for each the all-time score, or {} if a score would leave the range in which doubles are
-- exact, and nothing changed.
local LARGEST = 9007199254740991
local sign, results = tonumber(ARGV[1]), {}

-- The stored score that a change leads to, and whether it differs from the one before.
local function outcome(board, kind, member, points)
  local old = kind ~= 'set' and tonumber(redis.call('ZSCORE', board, member) or '')
  local new = not old and points or kind == 'add' and old + points or math.min(old, points)
  return new, new ~= old
end

local function store(board, member, score, changed)
  if changed then
    redis.call('ZADD', board, string.format('%.0f', score), member)
  end
end

for i = 2, #ARGV, 4 do
  local kind, day, member, points = ARGV[i], KEYS[tonumber(ARGV[i + 1])], ARGV[i + 2], sign * ARGV[i + 3]
  local total, total_changed = outcome(KEYS[1], kind, member, points)
  local daily, daily_changed = 0, false
  if day then
    daily, daily_changed = outcome(day, kind, member, points)
  end
  if math.abs(total) > LARGEST or math.abs(daily) > LARGEST then
    results[#results + 1] = {}
  else
    store(KEYS[1], member, total, total_changed)
    store(day, member, daily, daily_changed)
    results[#results + 1] = sign * total
  end
end
return results
