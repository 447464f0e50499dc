-- Stores posts, except those whose id is taken.
-- KEYS: the partition, its outbox, then each post
-- ARGV: the caller's settings, then for each post its author, id, time or '', and content
-- Returns the step, then for each post its header if it is new, or else the stored post.
-- include: partition
-- include: core/outbox
-- include: refs
local count = #KEYS - 2
local first_stamp = take_stamps(count) - count
local words, reply = { 'post', ARGV[1] }, { '' }
for i = 1, count do
  local author, id, time, content = unpack(ARGV, 4 * i - 2, 4 * i + 1)
  local stamp = first_stamp + i
  local post = struct.pack(HEADER, tonumber(time) or stamp, stamp, #author, author)
  if not redis.call('SET', KEYS[i + 2], post .. content, 'NX') then
    post = redis.call('GET', KEYS[i + 2])
  end
  -- A repeat is delivered again, since its first caller may have crashed a moment ago.
  local stored_time, stored_stamp, stored_author = struct.unpack(HEADER, post)
  if stored_author == author then
    note_post(words, stored_time, stored_stamp, author, id)
  end
  reply[i + 1] = post
end
reply[1] = add_step(KEYS[2], words)
return reply
