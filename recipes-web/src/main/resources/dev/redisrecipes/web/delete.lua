-- Deletes its keys, whose memory Redis frees in the background.
return redis.call('UNLINK', unpack(KEYS))
