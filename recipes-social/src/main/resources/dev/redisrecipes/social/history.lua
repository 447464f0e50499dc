-- Reads a room's messages backwards.
-- KEYS: the room, its marks, its messages
-- ARGV: the member, the id to start at or -1 for the last, how many
-- Returns {the id of the first message, the count of dropped ones, the messages}, or {} for a non-member.
-- include: room
local room = open_room(KEYS[1], KEYS[2], KEYS[3])
if not mark_of(room, ARGV[1]) then
  return {}
end
local last, from = last_id(room), tonumber(ARGV[2])
if from < 0 or from > last then
  from = last
end
return { from, room.dropped, read_messages(room, from, math.max(from - ARGV[3], room.dropped) + 1, -1) }
