-- Removes an item, listed or not.
-- ARGV: see by-id.lua; then its owner, the item
-- Returns DONE or NOT_OWNER.
-- include: market/by-id
local user, item = ARGV[4], ARGV[5]
local owner, price = read_item(item)
if owner ~= user then
  return answer('NOT_OWNER')
end
run_even_when_full(hash)
use_id()
redis.call('HDEL', hash, 'item:' .. item)
unindex(item, owner, price)
return 'DONE'
