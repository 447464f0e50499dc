-- A line of weighted requests, served strictly in order of arrival. It is one hash, KEYS[1], with a
-- field for each request and one named 'state'. The waiters form a doubly linked list.
--
-- Every request is a lease with a stored expiry; the key has a TTL only while it holds no request.
-- A script reads through get, changes through put and drop, and ends with save. ARGV[1] is always a
-- request's id or '', so that one read fetches it with the state.
-- include: core/clock
local GONE, WAITING, HELD, REVOKED, CANCELLED = 0, 1, 2, 3, 4
local STATE_FORMAT, REQUEST_FORMAT = '>I4I4I4dddsss', '>BI4I4I6I6dsss'

local key = KEYS[1]
local first_read = redis.call('HMGET', key, 'state', ARGV[1])

-- The weight granted, the count of holders and waiters, and the limit set by setLimit or else 0.
local used, live, stored_limit = 0, 0, 0
-- Nothing expires before sweep_at, and no tombstone outlives keep_until.
local last_token, sweep_at, keep_until = 0, math.huge, 0
local sweep_cursor, head, tail = '0', '', ''
if first_read[1] then
  used, live, stored_limit, last_token, sweep_at, keep_until, sweep_cursor, head, tail =
    struct.unpack(STATE_FORMAT, first_read[1])
end
local may_have_ttl = first_read[1] and live == 0

local function decode(id, packed)
  if not packed then
    return false
  end
  local status, weight, limit, expiry, since, token, previous, following, owner =
    struct.unpack(REQUEST_FORMAT, packed)
  return {
    id = id, status = status, weight = weight, limit = limit, expiry = expiry, since = since,
    token = token, previous = previous, following = following, owner = owner,
  }
end

-- What this run has read, with false for a request that is not there, and what it has changed.
local known, changed = { [ARGV[1]] = decode(ARGV[1], first_read[2]) }, {}

local function get(id)
  if known[id] == nil then
    known[id] = decode(id, redis.call('HGET', key, id))
  end
  return known[id]
end

local function put(request)
  known[request.id], changed[request.id] = request, true
  if request.expiry < sweep_at then
    sweep_at = request.expiry
  end
end

-- The head's link backwards is never read, which saves a write at each hand-off.
local function unlink(request)
  local previous, following = request.previous, request.following
  if request.id == head then
    head, previous = following, ''
  else
    get(previous).following, changed[previous] = following, true
  end
  if request.id == tail then
    tail = previous
  elseif previous ~= '' then
    get(following).previous, changed[following] = previous, true
  end
  request.previous, request.following = '', ''
end

local function drop(request)
  if request.status == WAITING then
    unlink(request)
  elseif request.status ~= CANCELLED then
    used = used - request.weight
  end
  if request.status ~= CANCELLED then
    live = live - 1
  end
  known[request.id], changed[request.id] = false, true
end

local function limit_for(request)
  return stored_limit > 0 and stored_limit or request.limit
end

local function grant(request)
  last_token = last_token < now_micros and now_micros or last_token + 1
  used = used + request.weight
  request.status, request.token, request.since = HELD, last_token, now
  put(request)
end

-- Writes the changes. An emptied key is touched no more, since its slot may be migrating.
local function save()
  local idle_until = live == 0 and stored_limit == 0 and math.max(keep_until * 1000, last_token)
  if idle_until and idle_until < now_micros then
    if first_read[1] then
      redis.call('DEL', key)
    end
    return
  end
  local state = struct.pack(
    STATE_FORMAT, used, live, stored_limit, last_token, sweep_at, keep_until, sweep_cursor, head, tail)
  local writes, deletes = { 'state', state }, {}
  for id in pairs(changed) do
    local r = known[id]
    if r then
      writes[#writes + 1] = id
      writes[#writes + 1] = struct.pack(REQUEST_FORMAT,
        r.status, r.weight, r.limit, r.expiry, r.since, r.token, r.previous, r.following, r.owner)
    else
      deletes[#deletes + 1] = id
    end
  end
  redis.call('HSET', key, unpack(writes))
  if #deletes > 0 then
    redis.call('HDEL', key, unpack(deletes))
  end
  if idle_until then
    redis.call('PEXPIREAT', key, string.format('%.0f', math.floor(idle_until / 1000) + 2))
  elseif may_have_ttl then
    redis.call('PERSIST', key)
  end
end
