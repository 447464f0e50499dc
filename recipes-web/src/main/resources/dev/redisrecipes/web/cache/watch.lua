-- Asks for a hint when a load ends.
-- KEYS: the entry
-- ARGV: the load's id, an id made by the client that waits
-- Returns the milliseconds left of the load's lease, or 0 if there is nothing to wait for.
-- include: cache/lease
local claim = read_claim()
if not claim or claim.holder ~= ARGV[1] or claim.lease_end <= now then
  return 0
end
local waiter = ' ' .. client_of(ARGV[2])
if not string.find(claim.waiters, waiter, 1, true) then
  run_even_when_full()
  claim.waiters = claim.waiters .. waiter
  write_claim(claim)
end
return claim.lease_end - now
