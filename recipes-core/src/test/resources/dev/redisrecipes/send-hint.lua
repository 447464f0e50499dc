-- KEYS: any key
-- ARGV: an id of the client to wake, the hint
-- include: core/wake
wake(client_of(ARGV[1]), 'test', ARGV[2])
return 1
