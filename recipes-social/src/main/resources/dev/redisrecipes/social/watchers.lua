-- A room or a user that instances listen to has a hash with the field 'watchers': for each instance
-- its id and the time until which it listens. The partition's `active` set holds the latest 1,000
-- such subjects to change, which an instance reads each second in case it lost a hint.
-- include: core/clock
-- include: core/wake
local WATCHER = '>I1c0I6'

local function live_watchers(packed)
  local live, at = {}, 1
  while packed and at <= #packed do
    local id, expiry
    id, expiry, at = struct.unpack(WATCHER, packed, at)
    if expiry > now then
      live[id] = expiry
    end
  end
  return live
end

local function notify(packed, active, subject)
  local watchers = live_watchers(packed)
  if next(watchers) == nil then
    return
  end
  local latest = tonumber(redis.call('ZREVRANGE', active, '0', '0', 'WITHSCORES')[2] or 0)
  redis.call('ZADD', active, string.format('%.0f', math.max(latest + 1, now_micros)), subject)
  redis.call('ZREMRANGEBYRANK', active, '0', '-1001')
  for id in pairs(watchers) do
    wake(client_of(id), id, subject)
  end
end
