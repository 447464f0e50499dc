-- Adds to a whole-number field.
-- KEYS: see index.lua
-- ARGV: the id, a lifetime, the field, the amount, the most that the field holds
-- Returns {'done', sum}, {'absent'} or {'unfit'}.
-- include: index
local id, lifetime, field, amount, largest = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])
local stored = redis.call('HMGET', record, '#version', field)
if not stored[1] then
  return {'absent'}
end
local value = stored[2] ~= 'null' and stored[2] or '0'
if not string.find(value, '^%-?%d+$') then
  return {'unfit'}
end
-- Doubles are exact for an int. For a long, HINCRBY has the last word.
local sum = value + amount
if sum > largest or sum < -largest - 1 then
  return {'unfit'}
end
if value == '0' then
  redis.call('HSET', record, field, amount)
else
  local result = redis.pcall('HINCRBY', record, field, amount)
  if type(result) == 'table' then
    if string.find(result.err, 'overflow') then
      return {'unfit'}
    end
    -- Raises any other error again, since Redis 6.2 loses the text of one that Lua throws.
    redis.call('HINCRBY', record, field, amount)
  end
end
redis.call('HINCRBY', record, '#version', '1')
local exact = redis.call('HGET', record, field)
renew(id, lifetime)
return {'done', exact}
