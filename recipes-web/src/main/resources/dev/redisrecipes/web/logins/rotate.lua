-- Replaces a login's token.
-- KEYS: the login, its partition's indexes by last use and by expiry
-- ARGV: the old token's digest, the idle timeout, the new token's digest
-- Returns 1, or 0 if the old token is not valid.
-- include: core/when-full
-- include: logins/login
run_even_when_full(login)
if #use(ARGV[1], ARGV[2]) == 0 then
  return 0
end
redis.call('HSET', login, 'token', ARGV[3])
return 1
