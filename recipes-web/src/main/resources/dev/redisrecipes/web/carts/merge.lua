-- Adds a guest's lines to a user's cart, once. The merge's mark stays until the lines would have
-- expired, and after that the merge does nothing.
-- KEYS: the user's cart
-- ARGV: when the lines expire, the merge's id, then items and quantities in turn
-- include: core/clock
-- include: core/when-full
-- include: texts
local cart, expiry, mark = KEYS[1], ARGV[1], 'merged:' .. ARGV[2]
if tonumber(expiry) <= now then
  return 0
elseif redis.call('HEXISTS', cart, mark) == 1 then
  -- Gives WAIT something to confirm.
  run_even_when_full(cart)
  return redis.call('HSET', cart, mark, expiry)
end

local lines = read_texts(cart, 'lines')
local index = index_values(lines)
for i = 3, #ARGV, 2 do
  local at = index[ARGV[i]] or #lines + 2
  lines[at - 1], lines[at] = ARGV[i], string.format('%.0f', (lines[at] or 0) + ARGV[i + 1])
end
redis.call('HSET', cart, 'lines', pack_texts(lines), mark, expiry)
for _, field in ipairs(redis.call('HRANDFIELD', cart, '5')) do
  if field ~= 'lines' and tonumber(redis.call('HGET', cart, field)) <= now then
    redis.call('HDEL', cart, field)
  end
end
if redis.call('PTTL', cart) < expiry - now then
  redis.call('PEXPIREAT', cart, expiry)
end
return 0
