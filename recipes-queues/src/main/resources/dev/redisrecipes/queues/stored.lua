-- Reading a queue. It is two keys, which exist together, so that a migration holds no claim up:
-- a hash of jobs by number, and a sorted set whose members all score 0 and begin with their kind.
-- include: core/clock
local jobs, index = KEYS[1], KEYS[2]
local WAITING, DELAYED, DEAD, RUNNING = 'w', 'd', 'x', 'r'
local BY_AGE, SESSION, IDLE, TIMER, TICK, SCHEDULE = 'o', 'c', 'i', 't', 's', 'n'
local STATE_FORMAT, JOB_FORMAT, SESSION_FORMAT = '>I7I7I6BI6I6I6I6', '>I4I4I7I7I4BI2I2', '>I6I7I2'
local MOST_BYTES = 1048576
local pack, unpack_struct, sub = struct.pack, struct.unpack, string.sub

local stored_state = redis.call('HGET', jobs, 'state')
local epoch, stamp, last_number, paused, open_run = now_micros, 0, 0, 0, ''
local count = { [WAITING] = 0, [DELAYED] = 0, [DEAD] = 0, [RUNNING] = 0 }
if stored_state then
  local rest
  epoch, stamp, last_number, paused, count[WAITING], count[DELAYED], count[DEAD], count[RUNNING], rest =
    unpack_struct(STATE_FORMAT, stored_state)
  open_run = sub(stored_state, rest)
end

-- Changes to the index, true to add a member and false to remove it, go in two commands.
local changes = {}
local function flush()
  if next(changes) == nil then
    return
  end
  local added, removed, a, r = {}, {}, 0, 0
  for member, present in pairs(changes) do
    if present then
      added[a + 1], added[a + 2], a = '0', member, a + 2
    else
      removed[r + 1], r = member, r + 1
    end
  end
  changes = {}
  if a > 0 then
    redis.call('ZADD', index, unpack(added))
  end
  if r > 0 then
    redis.call('ZREM', index, unpack(removed))
  end
end

local function range(from, to, most)
  flush()
  return redis.call('ZRANGEBYLEX', index, from, to, 'LIMIT', '0', most)
end

local function end_of(kind)
  return '(' .. string.char(string.byte(kind) + 1)
end

local function first_of(kind, most)
  return range('[' .. kind, end_of(kind), most)
end

-- These two are for the kinds whose members go on with a time.
local function due_of(kind, most)
  return range('[' .. kind, '(' .. kind .. pack('>I7', now_micros + 1), most)
end

local function earliest(kind)
  local member = first_of(kind, '1')[1]
  return member and unpack_struct('>I7', member, 2) or math.huge
end

local function field_of(number)
  return pack('>I6', number)
end

local function fields_in(packed)
  local fields = {}
  for i = 1, #packed, 6 do
    fields[#fields + 1] = sub(packed, i, i + 5)
  end
  return fields
end

local function decode_job(field, record)
  local size, rank, ready, added, attempts, losses, id_length, error_length, at =
    unpack_struct(JOB_FORMAT, record)
  local error_at = at + id_length
  return {
    field = field, number = unpack_struct('>I6', field), size = size, rank = rank, ready = ready,
    added = added, attempts = attempts, losses = losses, id = sub(record, at, error_at - 1),
    error = sub(record, error_at, error_at + error_length - 1),
    payload = sub(record, error_at + error_length),
  }
end

local function get_job(field)
  local record = redis.call('HGET', jobs, field)
  return record and decode_job(field, record)
end

-- The records of as many of these jobs as fit one call, and the fields of the payloads that are
-- stored apart. The list of fields is cut to match.
local function read_records(fields)
  local records, apart, bytes = fields[1] and redis.call('HMGET', jobs, unpack(fields)) or {}, {}, 0
  for i = 1, #records do
    local size = bytes < MOST_BYTES and unpack_struct('>I4', records[i])
    if not size then
      records[i], fields[i] = nil, nil
    elseif size > 0 then
      apart[#apart + 1], bytes = 'payload:' .. fields[i], bytes + size
    end
  end
  return records, apart
end

-- What StoredJob.allOf reads.
local function jobs_reply(fields)
  local records, apart = read_records(fields)
  return { epoch, table.concat(fields), records, apart[1] and redis.call('HMGET', jobs, unpack(apart)) or apart }
end

-- The job with a caller's or a generated id, and until when a caller's id stays taken.
local function job_with_id(id)
  local entry = redis.call('HGET', jobs, 'id:' .. id)
  if entry then
    return get_job(sub(entry, 1, 6)), (unpack_struct('>I7', entry, 7))
  end
  local its_epoch, number = string.match(id, '^([1-9]%d*)%-([1-9]%d*)$')
  local job = tonumber(its_epoch or '') == epoch and tonumber(number) <= last_number
    and get_job(field_of(tonumber(number)))
  return job and job.id == '' and job, 0
end

-- A session is one consumer's lease on all the jobs that it holds. Serial 0 means that it has ended.
local function get_session(id)
  local record = redis.call('HGET', jobs, 'session:' .. id)
  if record then
    local serial, expiry, last_claimed, at = unpack_struct(SESSION_FORMAT, record)
    return { id = id, serial = serial, expiry = expiry, last_claimed = last_claimed, held = sub(record, at) }
  end
end
