-- ARGV: an order's id
-- Returns its status, or '' if it is unknown.
-- include: stock/stock
local order = read_order(ARGV[1])
return order and (is_overdue(order) and EXPIRED or order.status) or ''
