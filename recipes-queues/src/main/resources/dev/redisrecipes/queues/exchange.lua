-- One turn of a session: renews its lease, records what became of jobs, and claims more.
-- Turns are numbered, so a repeat changes nothing and gets the same jobs. As long as the session
-- stands nobody else touches its jobs, so it can simply say which it still holds.
-- KEYS: the jobs, the index
-- ARGV: session id, serial, lease in µs, jobs wanted, whether one may be a suspect, most lost leases,
--   the fields that it keeps (joined), a count and that many fields to delete, then other verdicts:
--   action, number, delay and due time in µs, and the error
-- Returns {} if the session has ended. Else {jobs, whether that was all there is, µs until there is
--   more to do, whether a schedule is due}.
-- include: upkeep
local COMPLETE, RETRY, BURY = 0, 1, 2
local id, serial, expiry, wanted = ARGV[1], tonumber(ARGV[2]), now_micros + ARGV[3], tonumber(ARGV[4])
local held, deleted = ARGV[7], tonumber(ARGV[8])

local function complete(job)
  local entry = job.id ~= '' and redis.call('HGET', jobs, 'id:' .. job.id)
  local taken_until = entry and unpack_struct('>I7', entry, 7) or 0
  erase(job)
  if taken_until > now_micros then
    redis.call('HSET', jobs, 'id:' .. job.id, pack('>I6I7', 0, taken_until))
    changes[timer_of(taken_until, 'id:' .. job.id)] = true
  end
end

local function settle(verdict)
  local action, number, delay, at, error_at = unpack_struct('>BI6I7I7', verdict)
  local job = get_job(field_of(number))
  if action == COMPLETE then
    complete(job)
  elseif action == RETRY or action == BURY then
    job.attempts, job.losses, job.error = job.attempts + 1, 0, sub(verdict, error_at)
    if action == RETRY then
      place(job, state_when(delay, at))
    else
      place(job, DEAD, stamp)
    end
  else
    place(job, WAITING, job.ready)
  end
end

local function claim()
  local lane_start = WAITING .. string.char(USUAL_LANE)
  local members = range('[' .. lane_start, end_of(WAITING), ARGV[4])
  local suspect = ARGV[5] == '1' and range('[' .. WAITING, '(' .. lane_start, '1')[1]
  if suspect then
    table.insert(members, 1, suspect)
  end
  local fields = {}
  local runs = list_jobs(members, fields, wanted)
  local listed = #fields
  local claimed = jobs_reply(fields)
  cut_front(runs, #fields)
  return claimed, listed < wanted and #fields == listed
end

local session = get_session(id)
local turn = serial - (session and session.serial or 0)
if (session and session.serial == 0) or turn < 0 or turn > 1 then
  return {}
end
begin_draining()
if session then
  drop_session(session)
else
  changes[SESSION .. id] = true
end

if turn == 0 then
  put_session(id, serial, expiry, session.last_claimed, session.held)
  save()
  return { jobs_reply(fields_in(sub(session.held, #session.held - 6 * session.last_claimed + 1))), 0, 0, 0 }
end

if deleted > 0 then
  redis.call('HDEL', jobs, unpack(ARGV, 9, 8 + deleted))
end
for i = 9 + deleted, #ARGV do
  settle(ARGV[i])
end
count[RUNNING] = count[RUNNING] - (#ARGV - 8)
expire(tonumber(ARGV[6]))
promote()

local next_due = count[DELAYED] > 0 and earliest(DELAYED) or math.huge
local claimed, is_dry = jobs_reply({}), wanted > 0
if next_due <= now_micros then
  -- The most urgent job may be among those still to be promoted.
  is_dry = false
elseif wanted > 0 and paused == 0 and count[WAITING] > 0 then
  claimed, is_dry = claim()
end
count[RUNNING] = count[RUNNING] + #claimed[3]
put_session(id, serial, expiry, #claimed[3], held .. claimed[2])

local next_tick = paused == 0 and earliest(TICK) or math.huge
-- A session that has no room leaves it to an idle one to take what waits, and to watch the clock.
if not is_dry and (count[WAITING] > 0 or math.min(next_due, next_tick) < math.huge) then
  to_wake = math.max(to_wake, 1)
end
local next_event = math.min(next_due, earliest(TIMER), next_tick > now_micros and next_tick or math.huge)
save()
if is_dry then
  redis.call('ZADD', index, '0', IDLE .. id)
end
return { claimed, is_dry and 1 or 0, math.max(0, next_event - now_micros), next_tick <= now_micros and 1 or 0 }
