-- Moves a guest's cart from its login into a step of the outbox.
-- KEYS: the login, its partition's outbox
-- ARGV: the field, the lines and the bytes that the user's cart has room for, the carts' name, the
-- user, the lifetime, the merge's id
-- Returns an array with the step, or EMPTY or TOO_LARGE.
-- include: core/outbox
-- include: texts
local login, field = KEYS[1], ARGV[1]
local lines = read_texts(login, field)
if #lines == 0 then
  return 'EMPTY'
elseif #lines > 2 * ARGV[2] or redis.call('HSTRLEN', login, field) > tonumber(ARGV[3]) then
  return 'TOO_LARGE'
end
local step = add_step(KEYS[2], {ARGV[4], ARGV[5], now + ARGV[6], ARGV[7], unpack(lines)})
redis.call('HDEL', login, field)
return {step}
