-- Moves the line on: drops what has expired, and grants what now fits. Each run does a bounded share.
-- include: line
-- include: core/wake
local STEPS = 100

local function sweep()
  if sweep_cursor == '0' then
    sweep_at = math.huge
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

-- Returns the waiters that have left the line, and whether there is more to do at once.
local function advance()
  if sweep_at <= now or sweep_cursor ~= '0' then
    sweep()
  end
  local served, steps = {}, 0
  while head ~= '' and steps < STEPS do
    local request = get(head)
    if request.expiry <= now then
      drop(request)
    elseif request.weight > limit_for(request) then
      -- The limit was lowered under it. It would block the line for ever.
      drop(request)
      served[#served + 1] = request
    elseif used + request.weight <= limit_for(request) then
      -- It keeps its expiry, so dead waiters run out together rather than one after another.
      unlink(request)
      grant(request)
      served[#served + 1] = request
    else
      break
    end
    steps = steps + 1
  end
  return served, steps == STEPS or sweep_cursor ~= '0'
end

-- Saves what advance did. Each client with served requests gets one hint of ids and tokens, with 0
-- for "ask again". Returns the caller's own hint, and the milliseconds until the line may next move.
local function settle(served, unfinished)
  save()
  local own_hint = ''
  if #served > 0 then
    local hints, caller = {}, client_of(ARGV[1])
    for _, request in ipairs(served) do
      local client = client_of(request.id)
      hints[client] = (hints[client] or '') .. string.format('%s %.0f ', request.id, request.token)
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
