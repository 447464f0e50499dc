-- Finds the segments to be merged, given their names in a row. Returns their place in the manifest
-- and their first and last commit, unless they are gone or another upload than `own` has claimed any.
-- include: partition
local function find_run(names, own)
  local start = string.find(manifest, string.sub(names, 1, NAME_LENGTH), 1, true)
  if not start then
    return nil
  end
  local at = start
  for i = 1, #names, NAME_LENGTH do
    if string.sub(manifest, at, at + NAME_LENGTH - 1) ~= string.sub(names, i, i + NAME_LENGTH - 1) then
      return nil
    end
    at = at + ENTRY_SIZE
  end
  local _, _, first = struct.unpack(ENTRY, manifest, start)
  local _, _, _, last = struct.unpack(ENTRY, manifest, at - ENTRY_SIZE)
  for _, each in ipairs(loose) do
    if each.name ~= own and each.deadline > now and each.first <= last and each.last >= first then
      return nil
    end
  end
  return { start = start, after = at, first = first, last = last }
end
