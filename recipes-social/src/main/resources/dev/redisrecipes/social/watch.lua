-- Records for how long an instance listens to subjects, and forgets instances whose time is up.
-- KEYS: each subject's hash
-- ARGV: the instance's id, the milliseconds or 0 to stop
-- Returns for each subject 1 if the instance was listening already, or else 0.
-- include: watchers
-- include: core/when-full
local id, lease, reply = ARGV[1], tonumber(ARGV[2]), {}
run_even_when_full(KEYS[1])
for i, subject in ipairs(KEYS) do
  local watchers, packed = live_watchers(redis.call('HGET', subject, 'watchers')), {}
  reply[i] = watchers[id] and 1 or 0
  watchers[id] = lease > 0 and now + lease or nil
  for each, expiry in pairs(watchers) do
    packed[#packed + 1] = struct.pack(WATCHER, #each, each, expiry)
  end
  if #packed > 0 then
    redis.call('HSET', subject, 'watchers', table.concat(packed))
  else
    redis.call('HDEL', subject, 'watchers')
  end
end
return reply
