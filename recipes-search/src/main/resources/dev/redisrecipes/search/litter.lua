-- Deletes some pages of merged segments and of uploads that ran out of time. Returns 1 if more are left.
-- include: partition
local function delete_litter()
  local MOST_PAGES = 500
  local fields, kept, more = {}, {}, 0
  for _, each in ipairs(loose) do
    if each.deadline <= now then
      each.deadline = 0
      while each.pages > 0 and #fields < MOST_PAGES do
        fields[#fields + 1] = each.name .. ':' .. each.pages
        each.pages = each.pages - 1
      end
    end
    if each.deadline == 0 and each.pages == 0 then
      fields[#fields + 1] = each.name .. ':0'
    else
      kept[#kept + 1] = each
      more = each.deadline == 0 and 1 or more
    end
  end
  for from = 1, #fields, MOST_PAGES do
    redis.call('HDEL', partition, unpack(fields, from, math.min(#fields, from + MOST_PAGES - 1)))
  end
  loose = kept
  save_loose()
  return more
end
