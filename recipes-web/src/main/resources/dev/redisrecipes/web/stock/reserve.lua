-- Reserves units for each of several orders.
-- ARGV: see change.lua; then for each order its id, buyer, quantity, the buyer's limit, and its
-- lifetime or 0
-- Returns an outcome for each: one of Stock.Outcome, CONFLICT, or AGAIN while expired reservations
-- are still being freed.
-- include: stock/change
local more_expired = free_expired()

local function reserve(id, buyer, quantity, limit, lifetime)
  local order = read_order(id)
  if order then
    if order.quantity > 0 and (order.buyer ~= buyer or order.quantity ~= quantity) then
      return 'CONFLICT'
    end
    local stands = order.status == CONFIRMED or (order.status == RESERVED and not is_overdue(order))
    return stands and 'ALREADY_RESERVED' or 'ENDED'
  end
  local taken = quantity + (redis.call('HGET', hash, 'buyer:' .. buyer) or 0)
  if taken > limit or quantity > available then
    return more_expired and 'AGAIN' or taken > limit and 'OVER_LIMIT' or 'SOLD_OUT'
  end
  order = {id = id, status = RESERVED, quantity = quantity, expiry = lifetime > 0 and now + lifetime or 0, buyer = buyer}
  redis.call('HSET', hash, 'order:' .. id, packed(order), 'buyer:' .. buyer, string.format('%.0f', taken))
  if lifetime > 0 then
    redis.call('ZADD', due, string.format('%.0f', order.expiry), hold_member(order))
  end
  available, reserved = available - quantity, reserved + quantity
  return 'RESERVED'
end

local outcomes = {}
for i = 2, #ARGV, 5 do
  outcomes[#outcomes + 1] =
    reserve(ARGV[i], ARGV[i + 1], tonumber(ARGV[i + 2]), tonumber(ARGV[i + 3]), tonumber(ARGV[i + 4]))
end
-- If nothing was written, a full Redis still answers: a repeat must learn that it has its units.
run_even_when_full(hash)
if stored_state then
  save()
end
return outcomes
