-- Applies one kind of write to entries of one partition.
-- KEYS: the home, then shards
-- ARGV: the layout, the kind ('put', 'add', 'increment' or 'remove'), each shard's node, then for
--   each entry its shard's place in KEYS, its field, its name if the field is a digest, and its value
-- Returns for each 1 if it was added or removed and else 0, {sum} for an increment, or a refusal
-- that changed nothing: STALE, FULL or UNFIT.
-- include: shard
local FULL, UNFIT = -2, -3
local DEEPEST_NODES = 1048576
local kind, capacity = ARGV[2], is_intset and 512 or 128
local lengths, growth = {}, 0

if ARGV[3] == '1' and redis.call('EXISTS', home) == 0 then
  if kind ~= 'remove' then
    create(KEYS[2])
    redis.call('HSET', home, '', '0')
  end
  lengths[2] = 1
end

local function remove(shard, field)
  if not is_intset then
    redis.call('HDEL', shard, field)
  elseif field ~= '0' then
    redis.call('SREM', shard, field)
  end
  redis.call('HDEL', home, field, NAME .. field)
end

local function store(shard, field, value, old)
  if is_intset and field == '0' then
    redis.call('HSET', home, field, '')
  elseif is_intset then
    redis.call('SADD', shard, field)
  elseif #value > 64 or value == LONG then
    redis.call('HSET', home, field, value)
    redis.call('HSET', shard, field, LONG)
  else
    redis.call('HSET', shard, field, value)
    if old == LONG then
      redis.call('HDEL', home, field)
    end
  end
end

local function increment(shard, field, amount)
  local result = redis.pcall('HINCRBY', shard, field, amount)
  if type(result) == 'table' then
    if string.find(result.err, 'overflow') or string.find(result.err, 'not an integer') then
      return UNFIT
    end
    -- Raises any other error again, since Redis 6.2 loses the text of one that Lua throws.
    redis.call('HINCRBY', shard, field, amount)
  end
  return {redis.call('HGET', shard, field)}
end

local function apply(place, field, name, value)
  local shard = KEYS[place]
  local old = lookup(shard, field)
  -- An entry that is in the shard shows that it is a leaf. An intset's 0 is kept in the home.
  if not old or field == '0' then
    lengths[place] = lengths[place] or length(shard)
    if lengths[place] == 0 then
      return STALE
    end
  end
  if kind == 'remove' then
    if old then
      remove(shard, field)
      growth = growth - 1
    end
    return old and 1 or 0
  elseif old then
    if kind == 'put' then
      store(shard, field, value, old)
    end
    return kind == 'increment' and increment(shard, field, value) or 0
  elseif lengths[place] >= capacity and tonumber(ARGV[place + 1]) < DEEPEST_NODES then
    return FULL
  end
  store(shard, field, value, old)
  if string.byte(field) == DIGEST then
    redis.call('HSET', home, NAME .. field, name)
  end
  lengths[place], growth = lengths[place] + 1, growth + 1
  return kind == 'increment' and {value} or 1
end

local results = {}
for i = #KEYS + 2, #ARGV, 4 do
  results[#results + 1] = apply(tonumber(ARGV[i]), ARGV[i + 1], ARGV[i + 2], ARGV[i + 3])
end
if growth ~= 0 then
  redis.call('HINCRBY', home, '', growth)
end
return results
