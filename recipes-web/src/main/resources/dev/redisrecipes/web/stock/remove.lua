-- Takes free units off sale.
-- ARGV: see change.lua; then the most to take
-- Returns how many it took, or -1 while expired reservations are still being freed.
-- include: stock/change
if not stored_state then
  return 0
end
run_even_when_full(hash)
local taken = free_expired() and -1 or math.min(available, tonumber(ARGV[2]))
available = available - math.max(taken, 0)
save()
return taken
