-- Removes members from a room.
-- KEYS: the partition, its outbox, the room, its marks, its messages, its members, each user's own ids
-- ARGV: the room's id, 1 to act only on a room that is being deleted, then the users
-- Returns {the step or '', the count of members removed, 1 if more messages or members could go}.
-- include: links
-- include: room
local hash, marks, members = KEYS[3], KEYS[4], KEYS[6]
local id, purging, users = ARGV[1], ARGV[2] == '1', { unpack(ARGV, 3) }
run_even_when_full(state)
if purging and redis.call('HEXISTS', hash, 'deleting') == 0 then
  return { '', 0, 0 }
end

local step, removed, remaining = '', 0, redis.call('ZCARD', members)
if #users > 0 then
  begin_links(#users, '')
  for i, user in ipairs(users) do
    note_link(id, user)
    redis.call('UNLINK', KEYS[6 + i])
  end
  step = end_links()
  removed = redis.call('ZREM', members, unpack(users))
  remaining = remaining - removed
end

local room, more = open_room(hash, marks, KEYS[5]), false
if purging then
  more = remaining > 0
  if not more then
    redis.call('DEL', hash)
  end
elseif room then
  -- The marks are out of the way while the room is trimmed, and removed last, which may empty their key.
  local last = last_id(room)
  for _, user in ipairs(users) do
    redis.call('ZADD', marks, 'XX', last, user)
  end
  more = trim(room, last)
  if #users > 0 then
    redis.call('ZREM', marks, unpack(users))
  end
end
return { step, removed, more and 1 or 0 }
