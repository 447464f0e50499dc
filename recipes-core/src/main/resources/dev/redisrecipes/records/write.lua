-- Writes a record or some of its fields.
-- KEYS: see index.lua
-- ARGV: the id; a lifetime; the condition ('any', 'absent', 'present' or a version); '1' to drop the
--   fields that are not given; the count of unique fields; for each its claim, '' or 'keep'; then
--   names and values
-- Returns {'done', version}, {'unmet'} or {'taken', the unique field's position, its owner}.
-- include: index
local id, lifetime, condition, drops_others = ARGV[1], ARGV[2], ARGV[3], ARGV[4] == '1'
local unique_count = tonumber(ARGV[5])
local first_field = 6 + unique_count

local version = redis.call('HGET', record, '#version')
if condition ~= 'any' and condition ~= version and condition ~= (version and 'present' or 'absent') then
  return {'unmet'}
end

local held, wanted = unique_count > 0 and claims_of(id) or {}, {}
local gained, lost, claims_change = {}, {}, false
for i = 1, unique_count do
  wanted[i] = ARGV[5 + i] == 'keep' and held[i] or ARGV[5 + i]
  if wanted[i] ~= held[i] then
    claims_change = true
    lost[#lost + 1] = held[i]
    if wanted[i] ~= '' then
      local owner = redis.call('HGET', claims, wanted[i])
      if owner then
        return {'taken', i, owner}
      end
      gained[#gained + 1] = wanted[i]
      gained[#gained + 1] = id
    end
  end
end

-- Versions start from the clock, so that one from before a removal never matches again.
local next_version = string.format('%.0f', version and version + 1 or now_micros)
redis.call('HSET', record, '#version', next_version, unpack(ARGV, first_field))
if not version then
  redis.call('ZADD', ids, '0', id)
  if lifetime == '0' then
    redis.call('ZREM', expiries, id)
  end
elseif drops_others and redis.call('HLEN', record) > 1 + (#ARGV - first_field + 1) / 2 then
  local given = {['#version'] = true}
  for i = first_field, #ARGV, 2 do
    given[ARGV[i]] = true
  end
  for _, field in ipairs(redis.call('HKEYS', record)) do
    if not given[field] then
      redis.call('HDEL', record, field)
    end
  end
end
if claims_change then
  redis.call('HSET', claims, '=' .. id, cmsgpack.pack(wanted), unpack(gained))
  if #lost > 0 then
    redis.call('HDEL', claims, unpack(lost))
  end
end
renew(id, lifetime)
return {'done', next_version}
