-- Stores a limit in place of the requests' own, and grants what now fits. Holders keep their permits.
-- KEYS: the line
-- ARGV: '', the limit or 0 for none
-- Returns {hint, ms until the line may move}.
-- include: advance
stored_limit = tonumber(ARGV[2])
local served, unfinished = advance()
save(stored_limit > 0)
return { announce(served, unfinished) }
