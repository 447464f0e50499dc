-- Lists an item, changes its price, or withdraws it.
-- ARGV: its owner, the item, the price or '' to withdraw it
-- Returns DONE, ALREADY_DONE or NOT_OWNER.
-- include: market/market
local user, item = ARGV[1], ARGV[2]
local wanted = ARGV[3] == '' and UNLISTED or padded(ARGV[3])
local owner, price = read_item(item)
if owner ~= user then
  return answer('NOT_OWNER')
elseif price == wanted then
  return answer('ALREADY_DONE')
elseif wanted == UNLISTED then
  run_even_when_full(hash)
end
add_item(item, owner, wanted)
unindex(item, owner, price)
return 'DONE'
