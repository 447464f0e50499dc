-- Confirms or releases each of several orders.
-- ARGV: see change.lua; then for each order its id and the status that it is to get
-- Returns the status that each has now, or '' for an unknown order.
-- include: stock/change
run_even_when_full(hash)
local statuses, changed = {}, false
for i = 2, #ARGV, 2 do
  local id, wanted = ARGV[i], ARGV[i + 1]
  local order = read_order(id)
  if not order and wanted == RELEASED then
    -- The release may have overtaken its reservation, which must then find the order ended.
    order = {id = id, status = RESERVED, quantity = 0, expiry = 0, buyer = ''}
  end
  if order and order.status == RESERVED then
    end_order(order, is_overdue(order) and EXPIRED or wanted)
    changed = true
  end
  statuses[#statuses + 1] = order and order.status or ''
end
if changed then
  free_expired()
  save()
end
return statuses
