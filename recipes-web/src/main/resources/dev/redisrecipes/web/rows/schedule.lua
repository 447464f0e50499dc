-- Schedules rows, or changes their interval.
-- ARGV: the interval, the partition's number, the rows' ids
-- include: core/wake
-- include: rows/row
local interval, changed = tonumber(ARGV[1]), false
for i = 3, #ARGV do
  local row = read_row(ARGV[i]) or {tried = now_micros, loaded = 0, failures = 0}
  if row.interval ~= interval then
    changed, row.interval = true, interval
    write_row(ARGV[i], row)
  end
end
local refresher = changed and redis.call('HGET', hash, 'refresher')
if refresher then
  wake(client_of(refresher), refresher, ARGV[2])
end
return 0
