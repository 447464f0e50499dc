-- Grants a request, or puts it at the end of the line. A repeat finds the request and renews it.
-- A request gets its token on arrival: grants follow that order, so their tokens rise.
-- KEYS: the line
-- ARGV: id, weight, limit, lease in ms, '1' if it will wait, owner
-- Returns the bare token if nobody else was there, and otherwise {hint, ms until the line may move,
-- status, token, id of the request just ahead or ''}. With the status GONE nothing was stored, and
-- the limit stands in for the token.
-- include: stored
local id, weight, own_limit, expiry = ARGV[1], ARGV[2] + 0, ARGV[3] + 0, now + ARGV[4]

-- The commonest case comes before the functions that the others need, which cost as much again.
if not stored_state and weight <= own_limit then
  redis.call('HSET', key,
    'state', struct.pack(STATE_FORMAT, weight, 1, 0, now_micros, expiry, 0, '0', '', ''),
    id, struct.pack(REQUEST_FORMAT, HELD, weight, own_limit, expiry, now, now_micros, '', '', ARGV[6]))
  return now_micros
end

-- include: advance
local served, unfinished = advance(own_limit)
local limit = stored_limit > 0 and stored_limit or own_limit
local fits = head == '' and used + weight <= limit
local request, ahead = get(id), ''
local adds = not request and (fits or (ARGV[5] == '1' and weight <= limit))

if adds then
  live = live + 1
  last_token = last_token < now_micros and now_micros or last_token + 1
  request = {
    id = id, status = WAITING, weight = weight, limit = own_limit, expiry = expiry, since = now,
    token = last_token, previous = tail, following = '', owner = ARGV[6],
  }
  if fits then
    request.status, used = HELD, used + weight
  elseif head == '' then
    head, tail = id, id
  else
    get(tail).following, changed[tail] = id, true
    ahead, tail = tail, id
  end
  put(request)
elseif request and (request.status == WAITING or request.status == HELD) then
  request.expiry = math.max(request.expiry, expiry)
  put(request)
end

if next(changed) or unfinished then
  save(adds)
end
local hint, next_move = announce(served, unfinished)
if not request then
  return { hint, next_move, GONE, limit, '' }
end
return { hint, next_move, request.status, request.token, ahead }
