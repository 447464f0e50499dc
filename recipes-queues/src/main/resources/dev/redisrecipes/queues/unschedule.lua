-- Removes a schedule.
-- KEYS: the jobs, the index
-- ARGV: its name
-- Returns whether there was one.
-- include: changing
-- include: schedules
local name = ARGV[1]
local schedule = get_schedule(name)
if not schedule then
  return 0
end
redis.call('HDEL', jobs, 'schedule:' .. name, 'template:' .. name)
changes[tick_of(name, schedule.tick)], changes[SCHEDULE .. name] = false, false
save_or_vanish()
return 1
