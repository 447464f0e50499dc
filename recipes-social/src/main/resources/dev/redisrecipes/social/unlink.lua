-- Removes links.
-- KEYS: the partition, its outbox, then each link's list
-- ARGV: the caller's settings, then for each link its two ends, and '' or since when it must exist
-- Returns {the step, the count of removed links}.
-- include: links
run_even_when_full(state)
begin_links(#KEYS - 2, ARGV[1])
-- Every look comes before the first removal, which may empty a list.
local doomed = {}
for i = 1, #KEYS - 2 do
  local list, from, to, expected = KEYS[i + 2], ARGV[3 * i - 1], ARGV[3 * i], ARGV[3 * i + 1]
  local since = redis.call('ZSCORE', list, to)
  if since and (expected == '' or tonumber(expected) == tonumber(since)) then
    doomed[#doomed + 1] = i
    since = false
  end
  note_link(from, to, since)
end
local step = end_links()
for _, i in ipairs(doomed) do
  redis.call('ZREM', KEYS[i + 2], ARGV[3 * i])
end
return { step, #doomed }
