-- Ends a request, whether it holds or waits, and hands on what it held. With the id '' it only tidies.
-- KEYS: the line
-- ARGV: id, and for how many ms a copy of its enter could still arrive, if one could
-- Returns 1 if that was the last trace of the line, and otherwise {hint, ms until the line may move}.
-- include: stored

-- The commonest case comes before the functions that the others need, which cost as much again.
if stored_request and live == 1 and not ARGV[2]
  and stored_limit == 0 and keep_until < now and last_token < now_micros
  and string.byte(stored_request) == HELD then
  return redis.call('DEL', key)
end

-- include: advance
local id = ARGV[1]
local request = get(id)
if request and request.status ~= CANCELLED then
  drop(request)
end
if ARGV[2] then
  local expiry = now + ARGV[2]
  keep_until = math.max(keep_until, expiry)
  put({
    id = id, status = CANCELLED, weight = 0, limit = 0, expiry = expiry, since = now, token = 0,
    previous = '', following = '', owner = '',
  })
end

local served, unfinished = advance(request and request.limit > 0 and request.limit)
save()
return { announce(served, unfinished) }
