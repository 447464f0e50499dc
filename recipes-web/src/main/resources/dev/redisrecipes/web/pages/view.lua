-- Counts a view of an item, and tells whether its pages are to be cached.
--
-- A view's weight halves with each half-life. An item's score is the time at which the weights of its
-- views will add up to one, so scores keep their order as time passes and never need rescaling.
-- KEYS: the sorted set of views, the hash of versions
-- ARGV: the item, the half-life, how many items are cached, how many are counted
-- Returns the version that the item's pages are kept under, or ''.
-- include: core/clock
local views, versions, item = KEYS[1], KEYS[2], ARGV[1]
local scale = ARGV[2] / math.log(2)
local old = tonumber(redis.call('ZSCORE', views, item) or '')
local score = now_micros / 1000
if old then
  score = math.max(old, score) + scale * math.log(1 + math.exp(-math.abs(old - score) / scale))
end
-- A full Redis counts no more, and still serves its pages.
local counted = type(redis.pcall('ZADD', views, string.format('%.17g', score), item)) == 'number'

local rank = redis.call('ZREVRANK', views, item)
local version = ''
if rank and rank < tonumber(ARGV[3]) then
  version = redis.call('HGET', versions, item) or ''
  if version == '' and counted then
    version = string.format('%.0f', now_micros)
    redis.call('HSET', versions, item, version)
  end
end

local excess = counted and not old and redis.call('ZCARD', views) - ARGV[4] or 0
if excess > 0 then
  -- The newcomer stays, or no item could ever collect a second view.
  local dropped = {}
  for _, other in ipairs(redis.call('ZRANGE', views, '0', math.min(excess, 100))) do
    if other ~= item and #dropped < excess then
      dropped[#dropped + 1] = other
    end
  end
  redis.call('ZREM', views, unpack(dropped))
  redis.call('HDEL', versions, unpack(dropped))
end
return version
