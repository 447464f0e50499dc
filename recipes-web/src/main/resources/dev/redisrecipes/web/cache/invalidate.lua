-- Drops an entry or its claim.
-- KEYS: the entry
-- include: cache/entry
local claim = read_claim()
if redis.call('UNLINK', key) == 0 then
  -- This may be a repeat, and WAIT covers only what its own connection changed.
  redis.call('SET', key, '')
  redis.call('UNLINK', key)
end
wake_waiters(claim)
return 0
