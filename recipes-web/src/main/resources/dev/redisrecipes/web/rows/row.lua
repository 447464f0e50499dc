-- A partition of rows: a hash of their values and states, and a sorted set of when each is due.
-- KEYS: the hash, the sorted set
-- include: core/clock
local hash, due = KEYS[1], KEYS[2]

-- The microsecond at which the last good load began, or 0; the failures since; the microsecond at
-- which the last load began, or else the row was scheduled; the interval.
local STATE = '>dI4dd'

local function read_row(id)
  local stored = redis.call('HGET', hash, 'state:' .. id)
  if not stored then
    return nil
  end
  local loaded, failures, tried, interval = struct.unpack(STATE, stored)
  return {loaded = loaded, failures = failures, tried = tried, interval = interval}
end

-- Returns the time at which the row is due. A failure is retried after 1, 2, 4... seconds.
local function write_row(id, row)
  local pause = row.loaded > 0 and row.interval or 0
  if row.failures > 0 then
    pause = math.min(1000 * 2 ^ math.min(row.failures - 1, 40), row.interval)
  end
  local time = math.floor(row.tried / 1000) + pause
  redis.call('HSET', hash, 'state:' .. id, struct.pack(STATE, row.loaded, row.failures, row.tried, row.interval))
  redis.call('ZADD', due, string.format('%.0f', time), id)
  return time
end
