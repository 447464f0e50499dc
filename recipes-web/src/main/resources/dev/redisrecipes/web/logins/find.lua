-- Finds a login by its token, and notes the use.
-- KEYS: the login, its partition's indexes by last use and by expiry
-- ARGV: the token's digest, the idle timeout
-- Returns its state, user and attributes, or nothing.
-- include: logins/login
return use(ARGV[1], ARGV[2])
