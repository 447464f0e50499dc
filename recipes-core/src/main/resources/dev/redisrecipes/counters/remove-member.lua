-- Takes a member off boards.
-- KEYS: the boards
-- ARGV: the member
-- Returns 1 if it was on the last of them.
local removed = 0
for _, board in ipairs(KEYS) do
  removed = redis.call('ZREM', board, ARGV[1])
end
return removed
