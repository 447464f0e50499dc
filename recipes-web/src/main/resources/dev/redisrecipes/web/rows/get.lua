-- KEYS: the hash alone
-- ARGV: a row's id
-- Returns the time and when its load began, in microseconds, the failures since and any value; or
-- nothing if it has not been loaded.
-- include: rows/row
local row = read_row()
if not row or row.loaded == 0 then
  return {}
end
return {now_micros, row.loaded, row.failures, row.found == 1 and redis.call('HGET', hash, 'value:' .. ARGV[1]) or nil}
