-- For the scripts that write a claim. The others save the look at the clock.
-- include: core/clock
-- include: cache/entry
local function write_claim(claim)
  local stored = struct.pack(CLAIM, 'L', claim.generation, claim.lease_end, claim.fence, claim.holder)
  redis.call('SET', key, stored .. claim.waiters, 'PX', math.max(claim.lease_end - now, 0) + GRACE)
end
