-- A line of weighted requests, served strictly in order of arrival, as Redis stores it: one hash,
-- KEYS[1], with a field for each request and one named 'state'. The waiters form a doubly linked list.
-- Every request is a lease with a stored expiry; the key has a TTL only while it holds no request.
--
-- ARGV[1] is always a request's id or '', so that one read fetches that request with the state.
-- include: core/clock
local GONE, WAITING, HELD, REVOKED, CANCELLED = 0, 1, 2, 3, 4
-- status, weight, limit, expiry, since, token, previous, following, owner
local REQUEST_FORMAT = '>BI4I4I6I6dsss'
-- the locals below, in their order
local STATE_FORMAT = '>I4I4I4dddsss'

-- The weight granted, the count of holders and waiters, and the limit set by setLimit or else 0.
local used, live, stored_limit = 0, 0, 0
-- Nothing expires before sweep_at, and no tombstone outlives keep_until.
local last_token, sweep_at, keep_until = 0, 1 / 0, 0
local sweep_cursor, head, tail = '0', '', ''

local key = KEYS[1]
local stored_state, stored_request = unpack(redis.call('HMGET', key, 'state', ARGV[1]))
if stored_state then
  used, live, stored_limit, last_token, sweep_at, keep_until, sweep_cursor, head, tail =
    struct.unpack(STATE_FORMAT, stored_state)
end
