-- On a full Redis a script's first write decides for all the rest, and a delete is let through.
-- A script that drains or renews calls this first, with a hash that has no field ''.
local function run_even_when_full(hash)
  redis.call('HDEL', hash, '')
end
