-- Recurring jobs. Clients work out the ticks, and Redis lets each tick make one job.
-- include: stored
local SCHEDULE_FORMAT = '>I7I7I4'

local function get_schedule(name)
  local record = redis.call('HGET', jobs, 'schedule:' .. name)
  if record then
    local tick, last_tick, rank, at = unpack_struct(SCHEDULE_FORMAT, record)
    return { tick = tick, last_tick = last_tick, rank = rank, rule = sub(record, at) }
  end
end

local function tick_of(name, tick)
  return TICK .. pack('>I7', tick) .. name
end

local function put_schedule(name, tick, last_tick, rank, rule)
  redis.call('HSET', jobs, 'schedule:' .. name, pack(SCHEDULE_FORMAT, tick, last_tick, rank) .. rule)
  changes[tick_of(name, tick)] = true
end
