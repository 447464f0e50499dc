-- KEYS[2] notes for an hour what was removed from a copy, so that a late step cannot bring it back.
-- include: partition
local removals = KEYS[2]

local function digest(list, member)
  return redis.sha1hex(#member .. ':' .. member .. list)
end

-- The stamp as of which a member was last known to be absent, or 0.
local function removed_at(list, member)
  return tonumber(redis.call('ZSCORE', removals, digest(list, member)) or 0)
end

local function note_removal(list, member, as_of)
  redis.call('ZADD', removals, 'GT', as_of, digest(list, member))
  local expired = redis.call('ZCOUNT', removals, '-inf', digits(now_micros - 3600e6))
  if expired > 0 then
    redis.call('ZREMRANGEBYRANK', removals, '0', math.min(expired, 16) - 1)
  end
end
