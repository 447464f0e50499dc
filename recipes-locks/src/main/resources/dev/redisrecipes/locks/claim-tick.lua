-- Makes the caller the one who runs a tick, unless that or a later one has been claimed.
-- KEYS: the last claim, as 'tick id'
-- ARGV: the tick in ms since the epoch, the caller's id
-- Returns 1 if the tick is the caller's, or else 0.
local claim = ARGV[1] .. ' ' .. ARGV[2]
local last = redis.call('GET', KEYS[1])
if last and last ~= claim and tonumber(string.match(last, '^%S+')) >= tonumber(ARGV[1]) then
  return 0
end
redis.call('SET', KEYS[1], claim)
return 1
