-- A marketplace is a hash of balances, items and used ids, and a sorted set whose members, all with
-- the score 0, index them. Amounts stay strings: Redis does the arithmetic, on 64 bits.
-- Every script adds its members before it removes any, so that neither key is ever emptied.
-- KEYS: the hash, the sorted set
-- include: core/clock
-- include: core/when-full
local hash, index = KEYS[1], KEYS[2]
local DIGITS = 19
local UNLISTED = string.rep('-', DIGITS)

local function padded(amount)
  return string.rep('0', DIGITS - #amount) .. amount
end

local function sized(name)
  return string.format('%04d', #name) .. name
end

local function can_pay(user, amount)
  return padded(redis.call('HGET', hash, 'balance:' .. user) or '0') >= padded(amount)
end

local function debit(user, amount)
  redis.call('HINCRBY', hash, 'balance:' .. user, '-' .. amount)
  if redis.call('HGET', hash, 'balance:' .. user) == '0' then
    redis.call('HDEL', hash, 'balance:' .. user)
  end
end

-- An item's owner and padded price, or nothing.
local function read_item(item)
  local stored = redis.call('HGET', hash, 'item:' .. item)
  if stored then
    return string.sub(stored, DIGITS + 1), string.sub(stored, 1, DIGITS)
  end
end

local function members(item, owner, price)
  if price == UNLISTED then
    return 'i' .. sized(owner) .. item
  end
  local listing = price .. sized(item) .. owner
  return 'p' .. listing, 's' .. sized(owner) .. listing
end

local function add_item(item, owner, price)
  redis.call('HSET', hash, 'item:' .. item, price .. owner)
  for _, member in ipairs({members(item, owner, price)}) do
    redis.call('ZADD', index, '0', member)
  end
end

local function unindex(item, owner, price)
  redis.call('ZREM', index, members(item, owner, price))
end

-- An outcome that changes nothing. Its receipt must fit into a full Redis.
local function answer(outcome)
  run_even_when_full(hash)
  return outcome
end
