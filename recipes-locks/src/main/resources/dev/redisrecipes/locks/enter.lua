-- Grants a request, or puts it at the end of the line. A repeat finds the request and renews it.
-- KEYS: the line
-- ARGV: id, weight, limit, lease in ms, '1' if it will wait, owner
-- Returns {hint, ms until the line may move, status, token}. With the status GONE nothing was stored,
-- and the limit stands in place of the token.
-- include: advance
local id, expiry = ARGV[1], now + ARGV[4]
local served, unfinished = advance()

local request = get(id)
if not request then
  request = {
    id = id, status = WAITING, weight = tonumber(ARGV[2]), limit = tonumber(ARGV[3]), expiry = expiry,
    since = now, token = 0, previous = '', following = '', owner = ARGV[6],
  }
  local limit = limit_for(request)
  if head == '' and used + request.weight <= limit then
    live = live + 1
    grant(request)
  elseif ARGV[5] == '1' and request.weight <= limit then
    live = live + 1
    if head == '' then
      head = id
    else
      request.previous = tail
      get(tail).following, changed[tail] = id, true
    end
    tail = id
    put(request)
  elseif next(changed) or unfinished then
    request.status, request.token = GONE, limit
  else
    return { '', 60000, GONE, limit }
  end
elseif request.status == WAITING or request.status == HELD then
  request.expiry = math.max(request.expiry, expiry)
  put(request)
end

local hint, next_move = settle(served, unfinished)
return { hint, next_move, request.status, request.token }
