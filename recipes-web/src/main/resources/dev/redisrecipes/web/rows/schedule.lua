-- Schedules a row, or changes its interval.
-- ARGV: its id, the interval, the partition's number
-- include: core/wake
-- include: rows/row
local row = read_row() or {tried = now_micros, loaded = 0, failures = 0, found = 0}
local changed = row.interval ~= tonumber(ARGV[2])
row.interval = tonumber(ARGV[2])
write_row(row)
local refresher = redis.call('HGET', hash, 'refresher')
if refresher and changed then
  wake(client_of(refresher), refresher, ARGV[3])
end
return 0
