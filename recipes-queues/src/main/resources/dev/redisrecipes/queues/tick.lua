-- Makes the job of a schedule's tick, unless another client has.
-- KEYS: the jobs, the index
-- ARGV: the name, the rule and the tick that the client saw, and the following tick, in µs
-- Returns 0.
-- include: appending
-- include: schedules
local name = ARGV[1]
local schedule = get_schedule(name)
if schedule and schedule.rule == ARGV[2] and schedule.tick == tonumber(ARGV[3]) then
  begin_growing()
  append(schedule.rank, 0, 0, '', { redis.call('HGET', jobs, 'template:' .. name) }, 1, 1)
  changes[tick_of(name, schedule.tick)] = false
  put_schedule(name, tonumber(ARGV[4]), now_micros, schedule.rank, schedule.rule)
  save()
end
return 0
