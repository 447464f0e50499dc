-- Tells a client what it lacks of a partition.
-- KEYS: the partition
-- ARGV: the name and the version of the state that the client has
-- Returns {} if there is no partition, and otherwise {latest name, {first, last} of each merge under
-- way, 1 if there is litter}. If the client is behind, there follow the version, 1 if this state
-- descends from the client's, the manifest, and names and head pages of the newest segments.
-- include: partition
local MOST_PAGES = 128
if not latest then
  return {}
end
local claims, litter = {}, 0
for _, each in ipairs(loose) do
  if each.deadline <= now then
    litter = 1
  elseif each.last > 0 then
    claims[#claims + 1] = { each.first, each.last }
  end
end
if latest == ARGV[1] then
  return { latest, claims, litter }
end

local known, heads, budget = tonumber(ARGV[2]), {}, MOST_PAGES
for at = #manifest - ENTRY_SIZE + 1, 1, -ENTRY_SIZE do
  local name, stored_at, _, _, head_pages = struct.unpack(ENTRY, manifest, at)
  if stored_at > known and head_pages <= budget then
    local fields = {}
    for page = 0, head_pages do
      fields[page + 1] = name .. ':' .. page
    end
    local pages = redis.call('HMGET', partition, unpack(fields))
    heads[#heads + 1] = name
    heads[#heads + 1] = pages
    budget = budget - head_pages - math.floor(#(pages[1] or '') / 4096)
  end
end
return { latest, claims, litter, version, descends_from(ARGV[1]) and 1 or 0, manifest, heads }
