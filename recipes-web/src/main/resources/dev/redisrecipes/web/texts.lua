-- A list of strings in one hash field, each after its length. Texts.java reads it too.
local function read_texts(hash, field)
  local packed, texts, position = redis.call('HGET', hash, field) or '', {}, 1
  while position <= #packed do
    texts[#texts + 1], position = struct.unpack('>I4c0', packed, position)
  end
  return texts
end

local function pack_texts(texts)
  local parts = {}
  for i, text in ipairs(texts) do
    parts[i] = struct.pack('>I4', #text) .. text
  end
  return table.concat(parts)
end

-- In a list of names and values in turn, the index of each name's value.
local function index_values(texts)
  local index = {}
  for i = 1, #texts, 2 do
    index[texts[i]] = i + 1
  end
  return index
end
