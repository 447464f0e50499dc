-- What the scripts of a sharded collection share. ARGV[1] is the layout, 'hash' or 'intset'.
--
-- Every shard holds a placeholder, '' or 0, so it exists exactly while it is a leaf of its
-- partition's tree, and is never emptied. KEYS[1] is the partition's home, a hash that exists
-- exactly while the tree does:
--   ''             the count of entries
--   a field        its value, where the shard has LONG in its place; for an intset, the member 0
--   NAME .. field  the key or member of which the field is the digest
local home, is_intset = KEYS[1], ARGV[1] == 'intset'
local LONG, NAME, DIGEST = '\255', '\254', 255
local STALE = -1

-- With the placeholder, so 0 means that the shard is no leaf.
local function length(shard)
  return redis.call(is_intset and 'SCARD' or 'HLEN', shard)
end

local function create(shard)
  if is_intset then
    redis.call('SADD', shard, '0')
  else
    redis.call('HSET', shard, '', '')
  end
end

-- What the shard has for a field: '' for a member of a set, or false.
local function lookup(shard, field)
  if not is_intset then
    return redis.call('HGET', shard, field)
  elseif field == '0' then
    return redis.call('HGET', home, field)
  end
  return redis.call('SISMEMBER', shard, field) == 1 and ''
end
