-- Adds links.
-- KEYS: the partition, its outbox, then each link's list
-- ARGV: the caller's settings, then for each link its two ends and an unused word
-- Returns {the step, the count of new links}.
-- include: links
local added = 0
begin_links(#KEYS - 2, ARGV[1])
for i = 1, #KEYS - 2 do
  if add_link(KEYS[i + 2], ARGV[3 * i - 1], ARGV[3 * i]) then
    added = added + 1
  end
end
return { end_links(), added }
