-- Extends the lease of a load that still has its claim.
-- KEYS: the entry
-- ARGV: the load's id, the lease
-- include: cache/lease
local claim = read_claim()
if claim and claim.holder == ARGV[1] then
  run_even_when_full()
  claim.lease_end = now + ARGV[2]
  write_claim(claim)
end
return 0
