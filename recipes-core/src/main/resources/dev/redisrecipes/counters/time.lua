-- KEYS: any, to choose the server
-- Returns the server's time in milliseconds.
-- include: core/clock
return now
