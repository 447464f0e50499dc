-- Drops an entry or its claim. It writes in any case, so that WAIT covers a repeat.
-- KEYS: the entry
-- include: cache/entry
local claim = read_claim()
run_even_when_full()
redis.call('SET', key, '')
redis.call('UNLINK', key)
wake_waiters(claim)
return 0
