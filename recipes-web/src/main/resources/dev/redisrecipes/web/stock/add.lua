-- Puts units on sale.
-- ARGV: see change.lua; then the quantity, the most that a product may have, the caller's id or ''
-- Returns ADDED, REPEATED, CONFLICT or TOO_MANY.
-- include: stock/change
local quantity, most, id = ARGV[2], tonumber(ARGV[3]), ARGV[4]
local earlier = id ~= '' and redis.call('HGET', hash, 'added:' .. id)
if earlier then
  run_even_when_full(hash)
  return earlier == quantity and 'REPEATED' or 'CONFLICT'
end
if available + reserved + sold + quantity > most then
  return 'TOO_MANY'
end
if id ~= '' then
  -- It is never forgotten, since an instance may repeat it at every start.
  redis.call('HSET', hash, 'added:' .. id, quantity)
end
available = available + quantity
save()
return 'ADDED'
