-- Deletes a room's messages, and records that its members are to be removed.
-- KEYS: the outbox, the room, its marks, its messages
-- ARGV: the room's id
-- Returns the step, or '' if there is no such room.
-- include: core/outbox
-- include: core/when-full
local hash = KEYS[2]
if redis.call('HEXISTS', hash, 'created') == 0 then
  return ''
end
run_even_when_full(hash)
redis.call('HSET', hash, 'deleting', '')
redis.call('HDEL', hash, 'created')
redis.call('UNLINK', KEYS[3], KEYS[4])
return add_step(KEYS[1], { 'delete', ARGV[1] })
