-- The indexes of a partition's logins: by last use, by expiry, and by user.
-- KEYS: the last three
-- include: core/clock
local idle_index, end_index, user_index = unpack(KEYS, #KEYS - 2)
local CHUNK = 100

-- It may empty the indexes, so it comes last.
local function unindex(members)
  if #members > 0 then
    for _, index in ipairs({idle_index, end_index, user_index}) do
      redis.call('ZREM', index, unpack(members))
    end
  end
end

-- Some members whose logins have expired. A TTL is coarser than a score, hence the 10 ms to spare.
local function expired()
  local latest = string.format('%.0f', now_micros - 10000)
  return redis.call('ZRANGEBYSCORE', end_index, '-inf', latest, 'LIMIT', '0', CHUNK)
end
