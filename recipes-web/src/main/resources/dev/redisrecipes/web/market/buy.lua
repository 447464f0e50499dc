-- Moves a listed item to its buyer, and its price to its seller.
-- ARGV: see by-id.lua; then the buyer, the item, the price that the buyer saw
-- Returns DONE, NOT_LISTED, OWN_LISTING, PRICE_CHANGED or INSUFFICIENT_FUNDS.
-- include: market/by-id
local buyer, item, amount = ARGV[4], ARGV[5], ARGV[6]
local seller, price = read_item(item)
if not seller or price == UNLISTED then
  return answer('NOT_LISTED')
elseif seller == buyer then
  return answer('OWN_LISTING')
elseif price ~= padded(amount) then
  return answer('PRICE_CHANGED')
elseif not can_pay(buyer, amount) then
  return answer('INSUFFICIENT_FUNDS')
end
use_id()
debit(buyer, amount)
redis.call('HINCRBY', hash, 'balance:' .. seller, amount)
add_item(item, buyer, UNLISTED)
unindex(item, seller, price)
return 'DONE'
