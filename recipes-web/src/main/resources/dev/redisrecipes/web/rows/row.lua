-- A partition of rows: a hash of their values and states, and a sorted set of when each is due.
-- KEYS: the hash, the sorted set
-- ARGV[1]: a row's id, for the scripts that concern one
-- include: core/clock
local hash, due = KEYS[1], KEYS[2]

-- The interval; the microsecond at which the last load began, or else the row was scheduled; the one
-- at which the last good load began, or 0; the failures since that; and whether it found a value.
local STATE = '>dddI4B'

local function read_row()
  local stored = redis.call('HGET', hash, 'state:' .. ARGV[1])
  if not stored then
    return nil
  end
  local interval, tried, loaded, failures, found = struct.unpack(STATE, stored)
  return {interval = interval, tried = tried, loaded = loaded, failures = failures, found = found}
end

-- Returns the time at which the row is due. A failure is retried after 1, 2, 4... seconds.
local function write_row(row)
  local pause = row.failures > 0 and 1000 * 2 ^ math.min(row.failures - 1, 40) or row.loaded > 0 and row.interval or 0
  local time = math.floor(row.tried / 1000) + math.min(pause, row.interval)
  redis.call('HSET', hash, 'state:' .. ARGV[1],
    struct.pack(STATE, row.interval, row.tried, row.loaded, row.failures, row.found))
  redis.call('ZADD', due, string.format('%.0f', time), ARGV[1])
  return time
end
