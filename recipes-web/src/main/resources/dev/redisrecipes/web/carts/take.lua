-- Moves a guest's cart from its login into a step of the outbox.
-- KEYS: the login, its partition's outbox
-- ARGV: the field, the lines that the user's cart has room for, the carts' name, the user, the
-- lifetime, the merge's id
-- Returns an array with the step, or EMPTY or TOO_MANY_LINES.
-- include: core/outbox
-- include: texts
local login, field = KEYS[1], ARGV[1]
local lines = read_texts(login, field)
if #lines == 0 then
  return 'EMPTY'
elseif #lines > 2 * ARGV[2] then
  return 'TOO_MANY_LINES'
end
local step = add_step(KEYS[2], {ARGV[3], ARGV[4], now + ARGV[5], ARGV[6], unpack(lines)})
redis.call('HDEL', login, field)
return {step}
