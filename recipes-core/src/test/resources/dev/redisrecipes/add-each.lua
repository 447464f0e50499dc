-- Adds each amount to a count, and refuses the negative ones.
-- KEYS: the count
-- ARGV: amounts
-- Returns the count after each amount, or -1.
local counts = {}
for i, amount in ipairs(ARGV) do
  counts[i] = tonumber(amount) < 0 and -1 or redis.call('INCRBY', KEYS[1], amount)
end
return counts
