-- Reads the messages of a room that follow a position.
-- KEYS: the room, its marks, its messages, the member's own ids
-- ARGV: the member; the position, or -1 for their mark; its time; how many; 1 to start past their
--   own; 1 to write something, so that WAIT confirms the messages
-- Returns {the time of the next position, the id before the first message, the last id, how many the
--   member missed before the first, their unread count, the messages}, or {} for a non-member.
-- include: room
-- include: core/when-full
local own, room = KEYS[4], open_room(KEYS[1], KEYS[2], KEYS[3])
local mark = mark_of(room, ARGV[1])
if not mark then
  return {}
end
local last, position = last_id(room), tonumber(ARGV[2])
if position < 0 or not is_same_message(room, position, tonumber(ARGV[3]), last) then
  position = mark
end
local missed = math.max(0, room.dropped - math.max(position, mark))
local read = math.max(mark, room.dropped)
local unread = read == last and 0 or last - read - count_own(own, read, last)
position = math.max(position, room.dropped)
if ARGV[5] == '1' and unread < last - read then
  position = unread == 0 and last or past_own(own, position, last)
end
local messages = read_messages(room, position + 1, math.min(position + ARGV[4], last), 1)
local lot = messages[#messages]
if lot and ARGV[6] == '1' then
  run_even_when_full(room.hash)
  redis.call('HINCRBY', room.hash, 'dropped', '0')
end
-- Only a listener goes on from a position after an empty fetch.
local time = lot and time_in(lot[#lot]) or ARGV[5] == '1' and 0 or time_of(room, position)
return { time, position, last, missed, unread, messages }
