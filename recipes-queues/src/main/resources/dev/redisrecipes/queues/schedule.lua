-- Declares a schedule. The same rule keeps its ticks, and a tick that is overdue is kept in any case.
-- KEYS: the jobs, the index
-- ARGV: name, rule, first tick in µs, rank, payload
-- Returns 0, or the last tick that made a job if the first tick is not after it.
-- include: changing
-- include: schedules
local name, rule, tick = ARGV[1], ARGV[2], tonumber(ARGV[3])
local old = get_schedule(name)
if old and (old.rule == rule or old.tick <= now_micros) then
  tick = old.tick
elseif old and tick <= old.last_tick then
  return old.last_tick
end
-- A service that declares its schedules as it starts must be able to start, and drain a full Redis.
if old then
  begin_draining()
  changes[tick_of(name, old.tick)] = false
else
  begin_growing()
end
put_schedule(name, tick, old and old.last_tick or 0, tonumber(ARGV[4]), rule)
redis.call('HSET', jobs, 'template:' .. name, ARGV[5])
changes[SCHEDULE .. name], to_wake = true, 1
save()
return 0
