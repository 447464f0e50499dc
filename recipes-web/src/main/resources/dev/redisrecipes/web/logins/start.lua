-- Starts a login.
-- KEYS: the login, its partition's indexes
-- ARGV: its token's digest, its user's tag, its id, the user or '', the packed attributes, the idle
-- timeout, the lifetime
-- Returns its state.
-- include: logins/login
-- include: logins/index
local digest, tag, id, user, attributes = unpack(ARGV, 1, 5)
local member = tag .. string.format('%016.0f', now_micros) .. id
local last_moment = now_micros + ARGV[7] * 1000
redis.call('HSET', login, 'token', digest, 'user', user, 'attributes', attributes)
redis.call('ZADD', user_index, '0', member)
local state = keep_alive(ARGV[6], now_micros, last_moment, member)
unindex(expired())
return state
