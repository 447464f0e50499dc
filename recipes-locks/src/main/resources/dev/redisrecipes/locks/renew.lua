-- Extends holders' leases and waiters' places, and tells how each stands.
-- KEYS: the line
-- ARGV: id and lease in ms, for each request of one client
-- Returns {hint, ms until the line may move}, followed by the status and token of each request.
-- include: advance
for i = 1, #ARGV, 2 do
  local request = get(ARGV[i])
  -- A waiter that is late but not yet swept has taken nothing from anyone, and keeps its place.
  if request and (request.status == WAITING or (request.status == HELD and request.expiry > now)) then
    request.expiry = math.max(request.expiry, now + ARGV[i + 1])
    put(request)
  elseif request and request.expiry <= now then
    drop(request)
  end
end

local served, unfinished = advance()
save()
local reply = { announce(served, unfinished) }
for i = 1, #ARGV, 2 do
  local request = known[ARGV[i]]
  reply[#reply + 1] = request and request.status or GONE
  reply[#reply + 1] = request and request.token or 0
end
return reply
