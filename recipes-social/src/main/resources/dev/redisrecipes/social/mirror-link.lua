-- Copies one link to its reverse list.
-- KEYS: the partition, its removals, the reverse list
-- ARGV: those of mirror
-- include: mirror
mirror()
return 0
