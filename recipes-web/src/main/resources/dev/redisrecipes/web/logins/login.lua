-- A login is a hash with a TTL. Three sorted sets in its slot index it under one member: its user's
-- tag, when it started, and its id. Times are in microseconds, so that no two uses tie.
-- KEYS: the login, its partition's indexes by last use and by expiry
-- include: core/clock
local login, by_use, by_expiry = KEYS[1], KEYS[2], KEYS[3]

-- When it started, was last used and must end; then its member.
local STATE = '>ddd'

local function text(number)
  return string.format('%.0f', number)
end

-- Notes a use. A full Redis lets this through, since its first write adds nothing.
local function keep_alive(idle_millis, started, last_moment, member)
  local expiry = math.min(now_micros + idle_millis * 1000, last_moment)
  local state = struct.pack(STATE, started, now_micros, last_moment) .. member
  -- A relative time never deletes the key at once, after which HSET would make one with no TTL.
  redis.call('PEXPIRE', login, text(math.ceil((expiry - now_micros) / 1000)))
  redis.call('HSET', login, 'state', state)
  -- Expiry does not tell who has been idle longest, since handles may differ in their timeouts.
  redis.call('ZADD', by_use, text(now_micros), member)
  redis.call('ZADD', by_expiry, text(expiry), member)
  return state
end

-- Notes a use if the token is right. Returns the login's state, user and attributes, or nothing.
local function use(digest, idle_millis)
  local stored = redis.call('HMGET', login, 'token', 'state', 'user', 'attributes')
  if stored[1] ~= digest then
    return {}
  end
  local started, last_used, last_moment, rest = struct.unpack(STATE, stored[2])
  local member = string.sub(stored[2], rest)
  if last_moment <= now_micros or last_used + idle_millis * 1000 <= now_micros then
    return {}
  end
  return {keep_alive(idle_millis, started, last_moment, member), stored[3], stored[4]}
end
