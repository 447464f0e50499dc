-- Deletes a post of this author.
-- KEYS: the partition, its outbox, the post
-- ARGV: the caller's settings, the author, the id
-- Returns the step, or '' if the author has no such post.
-- include: partition
-- include: core/outbox
-- include: refs
local post, author, id = KEYS[3], ARGV[2], ARGV[3]
run_even_when_full(state)
local start = redis.call('GETRANGE', post, '0', 15 + #author)
if string.sub(start, 15) ~= struct.pack('>I2c0', #author, author) then
  return ''
end
local words, time, stamp = { 'unpost', ARGV[1] }, struct.unpack(HEADER, start)
note_post(words, time, stamp, author, id)
redis.call('DEL', post)
return add_step(KEYS[2], words)
