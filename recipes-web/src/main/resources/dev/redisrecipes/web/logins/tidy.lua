-- Removes some expired logins from a partition's indexes.
-- KEYS: the indexes
-- ARGV: how many of the longest idle to return
-- Returns nothing if there may be more. Otherwise the count of logins, and members and scores in turn
-- of the longest idle.
-- include: logins/index
local members = expired()
if #members > 0 then
  unindex(members)
  return {}
end
return {redis.call('ZCARD', idle_index), redis.call('ZRANGE', idle_index, '0', ARGV[1] - 1, 'WITHSCORES')}
