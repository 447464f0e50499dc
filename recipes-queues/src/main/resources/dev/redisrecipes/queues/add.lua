-- Adds jobs, in groups that share their options.
-- KEYS: the jobs, the index
-- ARGV: for each group, its terms and then its payloads. The terms are the count of payloads, the
--   rank, the delay, the due time and how long the id stays taken (times in µs), then the id.
-- Returns the epoch, then the number of each group's first job, or 0 for a duplicate.
-- include: appending
begin_growing()
local reply, i = { epoch }, 1
while ARGV[i] do
  local length, rank, delay, at, unique_for, id_at = unpack_struct('>I2I4I7I7I7', ARGV[i])
  local id, first = sub(ARGV[i], id_at), 0
  local twin, taken_until = false, 0
  if id ~= '' then
    twin, taken_until = job_with_id(id)
  end
  if not twin and taken_until <= now_micros then
    first = append(rank, delay, at, id, ARGV, i + 1, i + length)
    if id ~= '' then
      redis.call('HSET', jobs, 'id:' .. id, pack('>I6I7', first, unique_for > 0 and now_micros + unique_for or 0))
    end
  end
  reply[#reply + 1], i = first, i + length + 1
end
save()
return reply
