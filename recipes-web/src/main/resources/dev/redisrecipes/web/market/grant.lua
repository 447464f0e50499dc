-- Makes an item.
-- ARGV: see by-id.lua; then its owner, the item
-- Returns DONE or ITEM_EXISTS.
-- include: market/by-id
local user, item = ARGV[4], ARGV[5]
if read_item(item) then
  return answer('ITEM_EXISTS')
end
use_id()
add_item(item, user, UNLISTED)
return 'DONE'
