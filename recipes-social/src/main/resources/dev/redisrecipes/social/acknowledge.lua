-- Moves a member's mark forward, and drops what nobody needs any more.
-- KEYS: the room, its marks, its messages, the member's own ids
-- ARGV: the member, the message's id, its time or ''
-- Returns 0 when done, 1 to be called again, or -1 if there is no such message yet.
-- include: room
-- include: core/when-full
local own, room = KEYS[4], open_room(KEYS[1], KEYS[2], KEYS[3])
local user, wanted = ARGV[1], tonumber(ARGV[2])
local mark = mark_of(room, user)
if not mark then
  return 0
end
local last = last_id(room)
if ARGV[3] ~= '' and not is_same_message(room, wanted, tonumber(ARGV[3]), last) then
  return 0
elseif wanted > last then
  return -1
end
run_even_when_full(room.hash)
wanted = math.max(wanted, mark)
if wanted >= room.dropped then
  wanted = past_own(own, wanted, last)
end
local reached = math.min(wanted, math.max(mark, room.dropped) + 5000)
if reached > mark then
  redis.call('ZADD', room.marks, reached, user)
  redis.call('ZREMRANGEBYSCORE', own, '-inf', reached)
end
return (trim(room, last) or reached < wanted) and 1 or 0
