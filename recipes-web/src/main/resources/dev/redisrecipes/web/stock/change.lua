-- What the scripts that change a product share.
-- ARGV[1]: for how long an ended order is remembered
-- include: core/when-full
-- include: stock/stock
local forget_at = string.format('-%.0f', now + ARGV[1])

local function packed(order)
  return struct.pack(ORDER, order.status, order.quantity, order.expiry) .. order.buyer
end

local function hold_member(order)
  return struct.pack('>c1I4', 'h', order.quantity) .. order.id
end

-- Ends a reservation: its units are sold, or else free again.
local function end_order(order, status)
  order.status = status
  redis.call('HSET', hash, 'order:' .. order.id, packed(order))
  redis.call('ZADD', due, forget_at, 'order:' .. order.id)
  if order.expiry > 0 then
    redis.call('ZREM', due, hold_member(order))
  end
  reserved = reserved - order.quantity
  if status == CONFIRMED then
    sold = sold + order.quantity
  elseif order.quantity > 0 then
    available = available + order.quantity
    if redis.call('HINCRBY', hash, 'buyer:' .. order.buyer, -order.quantity) == 0 then
      redis.call('HDEL', hash, 'buyer:' .. order.buyer)
    end
  end
end

-- Frees a chunk of the expired reservations, and returns whether there may be more.
local function free_expired()
  local holds = redis.call('ZRANGEBYSCORE', due, '(0', now_text, 'LIMIT', '0', CHUNK)
  for _, hold in ipairs(holds) do
    end_order(read_order(string.sub(hold, 6)), EXPIRED)
  end
  return #holds == CHUNK
end

local function save()
  redis.call('HSET', hash, 'state', struct.pack(STATE, available, reserved, sold, version + 1))
  if not stored_state then
    -- The two keys exist together, so that a slot's migration holds up neither.
    redis.call('ZADD', due, '0', '')
  end
  local old = redis.call('ZRANGEBYSCORE', due, '-' .. now_text, '(0', 'LIMIT', '0', 2 * CHUNK)
  if #old > 0 then
    redis.call('HDEL', hash, unpack(old))
    redis.call('ZREM', due, unpack(old))
  end
end
