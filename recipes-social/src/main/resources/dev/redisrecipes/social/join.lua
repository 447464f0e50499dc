-- Adds members to a room, whose marks start at its last message, or creates it with them.
-- KEYS: the partition, its outbox, the room, its marks, its messages, its members
-- ARGV: the room's id, its history and cap if it is to be created or else '' twice, then the users
-- Returns {the step or '', the count of new members}, or {'missing'}, or {'deleting'}.
-- include: links
-- include: room
local hash, marks, members = KEYS[3], KEYS[4], KEYS[6]
local room, id, creating = open_room(hash, marks, KEYS[5]), ARGV[1], ARGV[2] ~= ''
if not room and not creating then
  return { 'missing' }
elseif redis.call('HEXISTS', hash, 'deleting') == 1 then
  return { 'deleting' }
elseif room and creating then
  return { '', 0 }
elseif creating then
  redis.call('HSET', hash, 'created', digits(take_stamps(1)), 'dropped', '0', 'history', ARGV[2], 'cap', ARGV[3])
end
if #ARGV == 3 then
  return { '', 0 }
end

local last, added = room and last_id(room) or 0, 0
begin_links(#ARGV - 3, '')
for i = 4, #ARGV do
  if add_link(members, id, ARGV[i]) then
    redis.call('ZADD', marks, last, ARGV[i])
    added = added + 1
  end
end
return { end_links(), added }
