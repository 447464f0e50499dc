-- Counts a product's units, with those of expired reservations as free. It adds up a chunk of those.
-- ARGV: what an unfinished call returned (version, reservations seen, their units), or three zeros
-- Returns those three, and if it has finished the units available, reserved and sold.
-- include: stock/stock
local seen, freed = 0, 0
if tonumber(ARGV[1]) == version then
  seen, freed = tonumber(ARGV[2]), tonumber(ARGV[3])
end
local expired = redis.call('ZCOUNT', due, '(0', now_text)
if seen < expired then
  local first = redis.call('ZCOUNT', due, '-inf', '0') + seen
  local count = math.min(expired - seen, 10 * CHUNK)
  for _, hold in ipairs(redis.call('ZRANGE', due, first, first + count - 1)) do
    freed = freed + struct.unpack('>I4', hold, 2)
  end
  seen = seen + count
end
if seen < expired then
  return {version, seen, freed}
end
return {version, seen, freed, available + freed, reserved - freed, sold}
