-- Sets or adds to the quantity of an item. A cart is one field, of items and quantities in turn.
-- KEYS: the user's cart, or the guest's login
-- ARGV: the field, the lifetime or 0 in a login, the item, a quantity, 1 to add it or 0 to set it,
-- the most lines, their most bytes, the largest quantity
-- Returns the quantities before and after, or ENDED, TOO_LARGE or TOO_MANY_UNITS.
-- include: core/when-full
-- include: texts
local hash, field, lifetime, item = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
if lifetime == '0' and redis.call('EXISTS', hash) == 0 then
  return 'ENDED'
end
local lines = read_texts(hash, field)
local at = index_values(lines)[item]
local before = at and tonumber(lines[at]) or 0
local after = math.max(0, ARGV[4] + (ARGV[5] == '1' and before or 0))
if after == 0 and not at then
  return {0, 0}
elseif after > before and after > tonumber(ARGV[8]) then
  return 'TOO_MANY_UNITS'
elseif not at and (#lines >= 2 * ARGV[6] or redis.call('HSTRLEN', hash, field) + #item > tonumber(ARGV[7])) then
  return 'TOO_LARGE'
end

if after == 0 then
  table.remove(lines, at)
  table.remove(lines, at - 1)
else
  at = at or #lines + 2
  lines[at - 1], lines[at] = item, string.format('%.0f', after)
end
if #lines == 0 then
  redis.call('HDEL', hash, field)
  return {before, after}
elseif after < before then
  run_even_when_full(hash)
end
redis.call('HSET', hash, field, pack_texts(lines))
if lifetime ~= '0' then
  redis.call('PEXPIRE', hash, lifetime)
end
return {before, after}
