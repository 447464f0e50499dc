-- Stores how a load ended, unless the row was removed, or was scheduled or tried after it began.
-- ARGV: the row's id, the microsecond at which the load began, FOUND, NONE or FAILED, the value
-- Returns the milliseconds until the row is due.
-- include: core/when-full
-- include: rows/row
local id, began, outcome = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local row = read_row(id)
if not row or began <= row.tried then
  return 0
end
row.tried = began
-- A value that a full Redis refuses counts as a failed load.
if outcome == 'FOUND' and type(redis.pcall('HSET', hash, 'value:' .. id, ARGV[4])) == 'number' then
  row.loaded, row.failures = began, 0
elseif outcome == 'NONE' then
  redis.call('HDEL', hash, 'value:' .. id)
  row.loaded, row.failures = began, 0
else
  run_even_when_full(hash)
  row.failures = math.min(row.failures + 1, 1e9)
end
return write_row(id, row) - now
