-- A partition of a search index is the hash KEYS[1]. docs/storage.md describes its fields.
-- include: core/clock
local partition = KEYS[1]
local NAME_LENGTH = 12
-- A segment: name, the version that stored it, first and last commit, pages of its head, pages.
local ENTRY, ENTRY_SIZE = '>c12dddI4I4', 44
-- Pages that no segment owns: name, deadline, first and last commit being merged, pages.
local LOOSE, LOOSE_SIZE = '>c12dddI4', 40
local UPLOAD_MILLIS = 60000
local HISTORY_LENGTH = 256 * NAME_LENGTH

local stored = redis.call('HMGET', partition, 'latest', 'version', 'manifest', 'history', 'loose')
local latest, version = stored[1], tonumber(stored[2]) or 0
local manifest, history = stored[3] or '', stored[4] or ''

local loose = {}
for at = 1, #(stored[5] or ''), LOOSE_SIZE do
  local name, deadline, first, last, pages = struct.unpack(LOOSE, stored[5], at)
  loose[#loose + 1] = { name = name, deadline = deadline, first = first, last = last, pages = pages }
end

local function save_loose()
  local packed = {}
  for i, each in ipairs(loose) do
    packed[i] = struct.pack(LOOSE, each.name, each.deadline, each.first, each.last, each.pages)
  end
  redis.call('HSET', partition, 'loose', table.concat(packed))
end

-- The upload of this name and its index, if it is still under way.
local function upload_named(name)
  for i, each in ipairs(loose) do
    if each.name == name and each.deadline > now then
      return each, i
    end
  end
end

-- Whether the partition has come from the state of this name. After lost writes it has not.
local function descends_from(name)
  return name ~= '' and (name == latest or string.find(history, name, 1, true) ~= nil)
end
