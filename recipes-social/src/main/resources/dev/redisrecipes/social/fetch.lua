-- Reads the messages of a room that follow a position.
-- KEYS: the room, its marks, its messages, the member's own ids
-- ARGV: the member; the position, or -1 for their mark; when the room that it is a position of was
--   created; how many; 1 to start past their own
-- Returns {when the room was created, the id before the first message, the last id, how many the
--   member missed before the first, their unread count, the messages}, or {} for a non-member.
-- include: room
local own, room = KEYS[4], open_room(KEYS[1], KEYS[2], KEYS[3])
local mark = mark_of(room, ARGV[1])
if not mark then
  return {}
end
local last, position = last_id(room), tonumber(ARGV[2])
if position < 0 or position > last or tonumber(ARGV[3]) ~= room.created then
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
return { room.created, position, last, missed, unread, messages }
