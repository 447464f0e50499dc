-- One product: a hash of its counts, orders and buyers, and a sorted set of what falls due.
-- A reservation that expires is scored by when, and a record that is to be forgotten by minus when.
-- Counts stay below 10^15, where Lua's numbers are exact.
-- KEYS: the hash, the sorted set
-- include: core/clock
local hash, due = KEYS[1], KEYS[2]
local STATE, ORDER = '>dddd', '>c1I4d'
local RESERVED, CONFIRMED, RELEASED, EXPIRED = 'R', 'C', 'L', 'E'
local CHUNK = 100
local now_text = string.format('%.0f', now)

local stored_state = redis.call('HGET', hash, 'state')
local available, reserved, sold, version = 0, 0, 0, 0
if stored_state then
  available, reserved, sold, version = struct.unpack(STATE, stored_state)
end

local function read_order(id)
  local stored = redis.call('HGET', hash, 'order:' .. id)
  if not stored then
    return nil
  end
  local status, quantity, expiry, rest = struct.unpack(ORDER, stored)
  return {id = id, status = status, quantity = quantity, expiry = expiry, buyer = string.sub(stored, rest)}
end

local function is_overdue(order)
  return order.status == RESERVED and order.expiry > 0 and order.expiry <= now
end
