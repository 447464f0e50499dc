-- What the scripts of a packed array share. KEYS[1] is a partition's directory, a hash with the
-- count of cells that are not 0 in '#size', and for each block that has any its state:
--   sparse  four bytes a cell, its offset and its value
--   dense   three bytes, the count of cells; they are in a string of the block's own
local directory = KEYS[1]

local function is_dense(state)
  return #state == 3
end

local function count_of(state)
  return is_dense(state) and struct.unpack('>I3', state) or #state / 4
end

-- It may delete the directory, so it comes last.
local function add_to_size(growth)
  if growth ~= 0 and redis.call('HINCRBY', directory, '#size', growth) == 0 then
    redis.call('DEL', directory)
  end
end
