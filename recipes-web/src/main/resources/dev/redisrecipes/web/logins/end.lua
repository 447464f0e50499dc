-- Ends logins of one partition, with all their data.
-- KEYS: the logins, their partition's indexes
-- ARGV: the digest that their token must have or '', then members to remove even if their login has gone
-- Returns how many logins it ended.
-- include: logins/index
local digest, members, ended = table.remove(ARGV, 1), ARGV, 0
for i = 1, #KEYS - 3 do
  local stored = redis.call('HMGET', KEYS[i], 'token', 'state')
  if stored[1] and (digest == '' or digest == stored[1]) then
    members[#members + 1] = string.sub(stored[2], struct.size('>ddd') + 1)
    ended = ended + redis.call('UNLINK', KEYS[i])
  end
end
-- The receipt must fit into a full Redis, even if nothing was ended.
redis.call('ZREM', idle_index, '')
unindex(members)
return ended
