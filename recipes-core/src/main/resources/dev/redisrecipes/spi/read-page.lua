-- A page of a sorted set.
-- KEYS: the sorted set
-- ARGV: those of read_page
-- include: page
return read_page(KEYS[1], unpack(ARGV))
