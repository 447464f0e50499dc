-- Moves the line on: drops what has expired, and grants what now fits. Each run does a bounded share.
-- include: line
-- include: core/wake
local STEPS = 100

local function sweep()
  if sweep_cursor == '0' then
    sweep_at = 1 / 0
  end
  local page = redis.call('HSCAN', key, sweep_cursor, 'COUNT', STEPS)
  local fields = page[2]
  sweep_cursor = page[1]
  for i = 1, #fields, 2 do
    local id = fields[i]
    if id ~= 'state' and known[id] == nil then
      known[id] = decode(id, fields[i + 1])
    end
    local request = known[id]
    if request and request.expiry <= now then
      drop(request)
    elseif request and request.expiry < sweep_at then
      sweep_at = request.expiry
    end
  end
end

-- Returns the waiters that have left the line, and whether there is more to do at once. It stops
-- without looking at the next waiter when `usual_limit`, if there is one, leaves no room for anyone.
local function advance(usual_limit)
  if sweep_at <= now or sweep_cursor ~= '0' then
    sweep()
  end
  local served, steps = {}, 0
  while head ~= '' and steps < STEPS and used ~= (stored_limit == 0 and usual_limit) do
    local request = get(head)
    local limit = stored_limit > 0 and stored_limit or request.limit
    if request.expiry <= now then
      drop(request)
    elseif request.weight > limit then
      -- The limit was lowered under it. It would block the line for ever.
      drop(request)
      served[#served + 1] = request
    elseif used + request.weight <= limit then
      -- It keeps its expiry, so dead waiters run out together rather than one after another.
      unlink(request)
      used = used + request.weight
      request.status, request.since, changed[request.id] = HELD, now, true
      served[#served + 1] = request
      usual_limit = usual_limit and limit
    else
      break
    end
    steps = steps + 1
  end
  return served, steps == STEPS or sweep_cursor ~= '0'
end

-- Tells each client with served requests their ids, in one hint; a '?' before an id means "ask again".
-- Returns the caller's own hint, and the milliseconds until the line may next move.
local function announce(served, unfinished)
  local own_hint = ''
  if served[1] then
    local hints, caller = {}, client_of(ARGV[1])
    for i = 1, #served do
      local id = served[i].id
      local client = client_of(id)
      hints[client] = (hints[client] or '') .. (served[i].status == HELD and ' ' or ' ?') .. id
    end
    for client, hint in pairs(hints) do
      if client == caller then
        own_hint = hint
      else
        wake(client, 'line', hint)
      end
    end
  end
  return own_hint, unfinished and 0 or math.max(0, math.min(sweep_at - now, 60000))
end
