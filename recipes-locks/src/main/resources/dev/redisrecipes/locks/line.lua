-- Changing a line. A script reads through get, changes through put and drop, and ends with save.
-- include: stored
local may_have_ttl = stored_state and live == 0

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
local known, changed = { [ARGV[1]] = decode(ARGV[1], stored_request) }, {}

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

-- Writes the changes. On a full Redis the first write decides for the rest, so a script that adds a
-- request begins with HSET and is refused whole, and any other begins with HDEL and runs.
local function save(adds_request)
  local idle_until = live == 0 and stored_limit == 0 and math.max(keep_until * 1000, last_token)
  if idle_until and idle_until < now_micros then
    redis.call('DEL', key)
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
  if not adds_request then
    redis.call('HDEL', key, deletes[1] or '', unpack(deletes, 2))
  end
  redis.call('HSET', key, unpack(writes))
  if adds_request and deletes[1] then
    redis.call('HDEL', key, unpack(deletes))
  end
  if idle_until then
    redis.call('PEXPIREAT', key, string.format('%.0f', math.floor(idle_until / 1000) + 2))
  elseif may_have_ttl then
    redis.call('PERSIST', key)
  end
end
