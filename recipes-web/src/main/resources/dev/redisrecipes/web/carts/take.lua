-- Moves a guest's cart from its login into a step of the outbox.
-- KEYS: the login, its partition's outbox
-- ARGV: the field, the carts' name, the user, the lifetime, the merge's id
-- Returns the step, or '' if the cart is empty.
-- include: core/outbox
-- include: texts
local login, field = KEYS[1], ARGV[1]
local lines = read_texts(login, field)
if #lines == 0 then
  return ''
end
local step = add_step(KEYS[2], {ARGV[2], ARGV[3], now + ARGV[4], ARGV[5], unpack(lines)})
redis.call('HDEL', login, field)
return step
