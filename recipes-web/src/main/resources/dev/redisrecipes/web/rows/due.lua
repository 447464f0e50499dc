-- Lists the rows that are due first, and notes whom to wake for a new one.
-- ARGV: the refresher's id, how many rows
-- Returns the time in microseconds, and ids and due times in turn.
-- include: rows/row
local first = redis.call('ZRANGE', due, '0', ARGV[2] - 1, 'WITHSCORES')
if #first > 0 and redis.call('HGET', hash, 'refresher') ~= ARGV[1] then
  redis.pcall('HSET', hash, 'refresher', ARGV[1])
end
return {now_micros, first}
