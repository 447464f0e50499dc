-- Moves items to the front of a list.
-- KEYS: the list
-- ARGV: its capacity, its lifetime in milliseconds or 0, then distinct items, oldest first
local list, capacity, lifetime = KEYS[1], tonumber(ARGV[1]), ARGV[2]
local length = 0
for i = 3, #ARGV do
  -- The push comes first, so that the list is never empty and a full Redis refuses it whole.
  length = redis.call('LPUSH', list, ARGV[i])
  if redis.call('LPOS', list, ARGV[i], 'RANK', '2') then
    length = length - redis.call('LREM', list, '-1', ARGV[i])
  end
end
if length > capacity then
  redis.call('LTRIM', list, '0', capacity - 1)
end
if lifetime ~= '0' then
  redis.call('PEXPIRE', list, lifetime)
end
return 0
