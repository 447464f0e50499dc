-- The client that made an id with Backend.newId.
local function client_of(id)
  return string.match(id, '^[^:]*')
end

-- Sends a hint to a client's listener on a route. A cluster broadcasts it, so call this once for each
-- client that is recorded as waiting. An ACL user who may not publish loses only the hint.
local function wake(client, route, hint)
  local namespace = string.match(KEYS[1], '^([^{]*):[^:{]*:{')
  redis.pcall('PUBLISH', namespace .. ':wake:' .. client, route .. ' ' .. hint)
end
