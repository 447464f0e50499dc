-- Reads a stretch of a list, from the top down, as far as about 256 KiB go.
-- KEYS: the articles, the index
-- ARGV: the list's prefix, the place of the last article seen or byte 255, how many
-- Returns {the places, each article's state and body, 1 if more follow}.
local prefix, count = ARGV[1], tonumber(ARGV[3])
local members = redis.call('ZREVRANGEBYLEX', KEYS[2], '(' .. prefix .. ARGV[2], '[' .. prefix, 'LIMIT', '0', count + 1)
local places, values, bytes = {}, {}, 0
count = math.min(count, #members)
while #places < count and bytes < 262144 do
  local fields = {}
  for i = #places + 1, math.min(#places + 32, count) do
    places[i] = string.sub(members[i], #prefix + 1)
    local id = string.sub(places[i], 14)
    fields[#fields + 1], fields[#fields + 2] = 'state:' .. id, 'body:' .. id
  end
  for _, value in ipairs(redis.call('HMGET', KEYS[1], unpack(fields))) do
    values[#values + 1], bytes = value or '', bytes + #(value or '')
  end
end
return { places, values, #members > #places and 1 or 0 }
