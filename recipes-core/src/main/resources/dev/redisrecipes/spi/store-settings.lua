-- Stores a structure's settings, unless it has some.
-- KEYS: the settings
-- ARGV: the caller's settings
-- Returns the stored settings.
local stored = redis.call('GET', KEYS[1])
if stored then
  -- Gives WAIT something to confirm, in case the first writer's try was not. A full Redis may refuse.
  redis.pcall('SET', KEYS[1], stored)
else
  redis.call('SET', KEYS[1], ARGV[1])
end
return stored or ARGV[1]
