-- The generic cell rate algorithm. A subject's key holds the time at which all that it has spent will
-- have been earned back; its distance from now is the debt. A request adds its price to the debt, and
-- is allowed if the debt stays within the ceiling.
--
-- So that no rate is rounded, each time is whole microseconds and a remainder in parts of `limit`.
-- KEYS: the subject's state
-- ARGV: one string of doubles: price and its remainder, ceiling and its remainder, limit, interval
-- Returns {1 if allowed or else 0, the debt as it now stands, its remainder}.
-- include: core/clock
local price, price_rest, ceiling, ceiling_rest, limit, interval = struct.unpack('>dddddd', ARGV[1])

local debt, rest, rescaled = 0, 0, false
local stored = redis.call('GET', KEYS[1])
if stored then
  local paid_at, paid_rest, stored_interval = struct.unpack('>ddd', stored)
  if paid_at >= now_micros and stored_interval == interval then
    debt, rest = paid_at - now_micros, paid_rest % limit
  elseif paid_at >= now_micros then
    -- The rate has changed. The subject owes as many requests as before, at the new price.
    debt, rescaled = math.min(math.floor((paid_at - now_micros) / stored_interval * interval), 4e15), true
    if debt > ceiling and interval > stored_interval then
      -- What a slower rate would never have allowed is earned back at the old one, so the key stays as it is.
      debt, rescaled = ceiling + math.ceil((debt - ceiling) / interval * stored_interval), false
    end
  end
end

local new_debt, new_rest = debt + price, rest + price_rest
if new_rest >= limit then
  new_debt, new_rest = new_debt + 1, new_rest - limit
end
local allowed = new_debt < ceiling or (new_debt == ceiling and new_rest <= ceiling_rest)
if allowed then
  debt, rest = new_debt, new_rest
end
if allowed or rescaled then
  local state = struct.pack('>ddd', now_micros + debt, rest, interval)
  redis.call('SET', KEYS[1], state, 'PX', (debt - debt % 1000) / 1000 + 2)
end
return { allowed and 1 or 0, debt, rest }
