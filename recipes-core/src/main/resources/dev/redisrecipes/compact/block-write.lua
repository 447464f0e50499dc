-- Sets cells in distinct blocks of one partition, either all to 0 or none.
-- KEYS: the directory, then each block's string
-- ARGV: the bits of a cell, a dense block's last byte, '1' if the values are 0, then for each block
--   its field and its cells, as in a sparse state
-- Returns by how much the count of cells that are not 0 has grown.
-- include: block
-- include: core/when-full
local MOST_SPARSE_BYTES = 1024
local bits, last_byte, clearing = tonumber(ARGV[1]), ARGV[2], ARGV[3] == '1'
local cell_type = 'u' .. ARGV[1]

local function set_dense(block, cells)
  if bits == 1 and #cells == 4 then
    local old = redis.call('SETBIT', block, string.format('%d', (struct.unpack('>H', cells))), clearing and '0' or '1')
    return (clearing and 0 or 1) - old
  end
  local words, count, growth = {}, 0, 0
  for at = 1, #cells, 4 do
    local offset, value = struct.unpack('>HH', cells, at)
    words[count + 1], words[count + 2], words[count + 3], words[count + 4] = 'SET', cell_type, offset * bits, value
    count = count + 4
  end
  for _, old in ipairs(redis.call('BITFIELD', block, unpack(words))) do
    growth = growth + (clearing and 0 or 1) - (old == 0 and 0 or 1)
  end
  return growth
end

local function set_sparse(state, cells)
  for at = 1, #cells, 4 do
    local offset, found = string.sub(cells, at, at + 1), 0
    repeat
      found = string.find(state, offset, found + 1, true)
    until not found or found % 4 == 1
    local cell = clearing and '' or string.sub(cells, at, at + 3)
    state = found and string.sub(state, 1, found - 1) .. cell .. string.sub(state, found + 4) or state .. cell
  end
  return state
end

local function next_state(block, state, cells)
  if is_dense(state) then
    return struct.pack('>I3', count_of(state) + set_dense(block, cells))
  elseif clearing or #state + #cells <= MOST_SPARSE_BYTES then
    return set_sparse(state, cells)
  end
  -- Made at its full length, since Redis doubles a string that grows.
  redis.call('SETRANGE', block, last_byte, '\0')
  return struct.pack('>I3', set_dense(block, state .. cells))
end

if clearing then
  run_even_when_full(directory)
end
local growth = 0
for i = 2, #KEYS do
  local field, cells = ARGV[2 * i], ARGV[2 * i + 1]
  local before = redis.call('HGET', directory, field) or ''
  local after = next_state(KEYS[i], before, cells)
  if after ~= before then
    growth = growth + count_of(after) - count_of(before)
    if count_of(after) > 0 then
      redis.call('HSET', directory, field, after)
    else
      redis.call('HDEL', directory, field)
      redis.call('DEL', KEYS[i])
    end
  end
end
add_to_size(growth)
return growth
