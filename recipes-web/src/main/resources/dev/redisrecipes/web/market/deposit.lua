-- Adds money. While the total fits into 64 bits, so does every balance.
-- ARGV: see by-id.lua; then the user, the amount, the largest total to which it can be added
-- Returns DONE or TOO_MUCH.
-- include: market/by-id
local user, amount = ARGV[4], ARGV[5]
if padded(redis.call('HGET', hash, 'total') or '0') > padded(ARGV[6]) then
  return answer('TOO_MUCH')
end
use_id()
redis.call('HINCRBY', hash, 'total', amount)
redis.call('HINCRBY', hash, 'balance:' .. user, amount)
return 'DONE'
