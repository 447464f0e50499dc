-- Removes a row with its value.
-- ARGV: its id
-- Returns 1, or 0 if it was not scheduled.
-- include: rows/row
local last = redis.call('ZCARD', due) == 1
local removed = redis.call('ZREM', due, ARGV[1])
if removed == 1 and last then
  redis.call('UNLINK', hash)
else
  redis.call('HDEL', hash, 'state:' .. ARGV[1], 'value:' .. ARGV[1])
end
return removed
