-- Puts an item first among those that a login has viewed.
-- KEYS: the login
-- ARGV: the item, how many to keep
-- Returns DONE or ENDED.
-- include: texts
local login, item, most = KEYS[1], ARGV[1], tonumber(ARGV[2])
if redis.call('EXISTS', login) == 0 then
  return 'ENDED'
end
local viewed = {item}
for _, earlier in ipairs(read_texts(login, 'viewed')) do
  if earlier ~= item and #viewed < most then
    viewed[#viewed + 1] = earlier
  end
end
redis.call('HSET', login, 'viewed', pack_texts(viewed))
return 'DONE'
