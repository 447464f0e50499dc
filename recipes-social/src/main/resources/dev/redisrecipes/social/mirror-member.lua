-- Copies a membership to the user's list of rooms, and tells those who listen for that user.
-- KEYS: the partition, its removals, the user's rooms, the user's hash, the active subjects
-- ARGV: those of mirror, the user as a subject
-- include: mirror
-- include: watchers
mirror()
notify(redis.call('HGET', KEYS[4], 'watchers'), KEYS[5], ARGV[4])
return 0
