-- A room is a hash, its members' marks, and a list of messages. The first message in the list has
-- the id dropped + 1. A member's `own` set holds the ids of the messages that they sent beyond their mark.
-- include: core/order
local function open_room(hash, marks, messages)
  local fields = redis.call('HMGET', hash, 'created', 'dropped', 'history', 'cap', 'watchers')
  if not fields[1] then
    return nil
  end
  return {
    hash = hash,
    marks = marks,
    messages = messages,
    created = tonumber(fields[1]),
    dropped = tonumber(fields[2]),
    history = tonumber(fields[3]),
    cap = tonumber(fields[4]),
    watchers = fields[5],
  }
end

local function last_id(room)
  return room.dropped + redis.call('LLEN', room.messages)
end

-- The id up to which a member has read, or nil for anybody else.
local function mark_of(room, user)
  return room and tonumber(redis.call('ZSCORE', room.marks, user) or '')
end

local function time_in(stored)
  return #stored >= 7 and struct.unpack('>I7', stored) or 0
end

-- The time of a message up to the last, or of the room's creation for one that has been dropped.
local function time_of(room, id)
  if id <= room.dropped then
    return room.created
  end
  return time_in(redis.call('LINDEX', room.messages, id - room.dropped - 1))
end

-- Whether an id still means the message of this time. Ids are used again after Redis has lost
-- writes, and by a new room with the id of a deleted one.
local function is_same_message(room, id, time, last)
  if id <= room.dropped then
    return time >= room.created
  end
  return id <= last and time == time_of(room, id)
end

local function count_own(own, after, up_to)
  return redis.call('ZCOUNT', own, after + 1, up_to)
end

-- Moves a position over the member's own messages that directly follow it.
local function past_own(own, position, last)
  if position == last or not redis.call('ZSCORE', own, position + 1) then
    return position
  end
  return first_where(position + 1, last + 1, function(id)
    return count_own(own, position, id) < id - position
  end) - 1
end

-- Drops up to 5,000 messages that the cap forces out, or that all have read and the history can spare.
-- It may empty the list, so it comes last. Returns whether more could go.
local function trim(room, last)
  local least_mark = tonumber(redis.call('ZRANGE', room.marks, '0', '0', 'WITHSCORES')[2]) or last
  local spare = math.max(math.min(least_mark, last - room.history), last - room.cap) - room.dropped
  local count = math.min(spare, 5000)
  if count > 0 then
    redis.call('HINCRBY', room.hash, 'dropped', count)
    redis.call('LTRIM', room.messages, count, '-1')
  end
  return spare > count
end

-- The messages from one id towards another, either way, as far as about 256 KiB go. They come in
-- lots of up to 32, each in rising order.
local function read_messages(room, from, to, step)
  local lots, bytes = {}, 0
  while (to - from) * step >= 0 and bytes < 262144 do
    local far = from + step * math.min((to - from) * step, 31)
    local first = math.min(from, far) - room.dropped - 1
    local lot = redis.call('LRANGE', room.messages, first, first + (far - from) * step)
    for i = 1, far == to and 0 or #lot do
      bytes = bytes + #lot[i]
    end
    lots[#lots + 1], from = lot, far + step
  end
  return lots
end
