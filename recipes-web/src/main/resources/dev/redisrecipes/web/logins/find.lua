-- Finds a login by its token, and notes the use.
-- KEYS: the login, its partition's index by idle expiry
-- ARGV: the token's digest, the idle timeout
-- Returns its state, user and attributes, or nothing.
-- include: logins/login
return use(KEYS[2], ARGV[1], ARGV[2])
