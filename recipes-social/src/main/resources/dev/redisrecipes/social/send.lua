-- Appends a member's message to a room.
-- KEYS: the room, its marks, its messages, the sender's own ids, the active subjects; and with a
--   caller's id, the partition's sent ids and their expiries
-- ARGV: the sender, the content, the room as a subject, and any caller's id
-- Returns {the message's id, its time}, or {} for somebody who is not a member.
-- include: room
-- include: watchers
local own, sent, expiries = KEYS[4], KEYS[6], KEYS[7]
local sender, content, subject = ARGV[1], ARGV[2], ARGV[3]
local room = open_room(KEYS[1], KEYS[2], KEYS[3])
local mark = mark_of(room, sender)
if not mark then
  return {}
end
local token = sent
  and redis.sha1hex(struct.pack('>I7I2c0I2c0', room.created, #subject, subject, #sender, sender) .. ARGV[4])
local earlier = token and redis.call('HGET', sent, token)
if earlier then
  local id, time = struct.unpack('>I6I7', earlier)
  return { id, time }
end

-- No message is older than its room, which tells it from one of an earlier room with the same id.
local time = math.max(now_micros, room.created)
local length = redis.call('RPUSH', room.messages, struct.pack('>I7I2c0', time, #sender, sender) .. content)
local id = room.dropped + length
if mark == id - 1 then
  redis.call('ZADD', room.marks, id, sender)
else
  redis.call('ZADD', own, id, id)
  if mark < room.dropped then
    local gone = math.min(count_own(own, 0, room.dropped), 100)
    if gone > 0 then
      redis.call('ZREMRANGEBYRANK', own, '0', gone - 1)
    end
  end
end
if room.watchers then
  notify(room.watchers, KEYS[5], subject)
end
if token then
  redis.call('HSET', sent, token, struct.pack('>I6I7', id, time))
  redis.call('ZADD', expiries, string.format('%.0f', now + 86400e3), token)
  local expired = redis.call('ZRANGEBYSCORE', expiries, '-inf', string.format('%.0f', now), 'LIMIT', '0', '4')
  if #expired > 0 then
    redis.call('HDEL', sent, unpack(expired))
    redis.call('ZREM', expiries, unpack(expired))
  end
end
-- Acknowledgements trim the history, but a room with one member gets none.
if length > room.cap or (length > room.history and id % 64 == 0) then
  trim(room, id)
end
return { id, time }
