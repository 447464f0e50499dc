-- Lists schedules by name, or those that are due.
-- KEYS: the jobs, the index
-- ARGV: whether only those that are due, the name to start after, and how many at most
-- Returns {the time in µs, {{name, rule, next tick in µs, rank}, ...}}.
-- include: schedules
local only_due, found = ARGV[1] == '1', {}
local members = only_due and due_of(TICK, ARGV[3]) or range('(' .. SCHEDULE .. ARGV[2], end_of(SCHEDULE), ARGV[3])
for i, member in ipairs(members) do
  local name = sub(member, only_due and 9 or 2)
  local schedule = get_schedule(name)
  found[i] = { name, schedule.rule, schedule.tick, schedule.rank }
end
return { now_micros, found }
