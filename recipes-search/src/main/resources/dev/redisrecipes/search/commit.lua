-- Puts, updates or deletes documents in one step, by appending a segment to the manifest.
-- KEYS: the partition
-- ARGV: as new-segment.lua says; then whether the partition must exist, 'put', 'update' or
--   'delete', a count, that many ids as fields, and for an update their patches
-- Returns {how many ids were there, 1 if compaction is due, commits since the last merge}, or
-- 'absent' or 'lost' having done nothing.
-- include: core/when-full
-- include: new-segment
local NUMBERS_A_COMMIT = 1024
local DEBT_LIMIT = 16
local must_exist, kind, count = ARGV[own + 1] == '1', ARGV[own + 2], tonumber(ARGV[own + 3])
local ids = own + 3
if must_exist and not latest then
  return 'absent'
end
if upload_is_lost() then
  return 'lost'
end

local numbers = redis.call('HMGET', partition, unpack(ARGV, ids + 1, ids + count))
local changes = {}
for i = 1, count do
  if numbers[i] then
    local patch = kind == 'update' and ARGV[ids + count + i] or ''
    changes[#changes + 1] = numbers[i] .. struct.pack('>I4', #patch) .. patch
  end
end
if kind == 'delete' then
  run_even_when_full(partition)
end
if kind ~= 'put' and #changes == 0 then
  return { 0, 0, 0 }
end

local counters = redis.call('HMGET', partition, 'debt', 'backlog')
local debt = (tonumber(counters[1]) or 0) + 1 + math.floor(count / 8 + page_count / 4)
local backlog = (tonumber(counters[2]) or 0) + 1
local due = debt >= DEBT_LIMIT
publish(manifest, '', version + 1, version + 1, table.concat(changes), due and 0 or debt, backlog)

if kind == 'put' then
  local fields, first_number = {}, (version + 1) * NUMBERS_A_COMMIT - 1
  for i = 1, count do
    fields[2 * i - 1] = ARGV[ids + i]
    fields[2 * i] = struct.pack('>d', first_number + i)
  end
  redis.call('HSET', partition, unpack(fields))
elseif kind == 'delete' then
  redis.call('HDEL', partition, unpack(ARGV, ids + 1, ids + count))
end
return { #changes, due and 1 or 0, backlog }
