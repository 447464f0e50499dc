-- Takes money out.
-- ARGV: see by-id.lua; then the user, the amount
-- Returns DONE or INSUFFICIENT_FUNDS.
-- include: market/by-id
local user, amount = ARGV[4], ARGV[5]
if not can_pay(user, amount) then
  return answer('INSUFFICIENT_FUNDS')
end
run_even_when_full(hash)
use_id()
redis.call('HINCRBY', hash, 'total', '-' .. amount)
debit(user, amount)
return 'DONE'
