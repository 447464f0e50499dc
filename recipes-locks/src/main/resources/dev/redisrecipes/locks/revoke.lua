-- Stops a holder's renewals and tells it so. What it holds stays taken until it leaves or expires.
-- KEYS: the line
-- ARGV: the holder's id
-- Returns 1 if it held, or else 0.
-- include: line
-- include: core/wake
local request = get(ARGV[1])
if not request or request.expiry <= now or (request.status ~= HELD and request.status ~= REVOKED) then
  return 0
end
request.status = REVOKED
put(request)
save()
wake(client_of(request.id), 'line', '?' .. request.id)
return 1
