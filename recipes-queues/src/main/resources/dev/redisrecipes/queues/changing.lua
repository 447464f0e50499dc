-- Changing a queue. A script calls begin_growing or begin_draining, and ends with save.
-- include: runs
-- include: core/wake
-- include: core/when-full
local MOST_INLINE_BYTES, MOST_WOKEN, LONGEST_RUN = 2048, 32, 1000000

-- The time that orders jobs. It rises with every script, also if the clock is set back.
stamp = math.max(stamp + 1, now_micros)

local function write_state()
  redis.call('HSET', jobs, 'state', pack(STATE_FORMAT, epoch, stamp, last_number, paused,
    count[WAITING], count[DELAYED], count[DEAD], count[RUNNING]) .. open_run)
end

-- A full Redis refuses this, and so the whole script. The placeholder keeps the index from emptying.
local function begin_growing()
  redis.call('ZADD', index, '0', '')
  if not stored_state then
    write_state()
  end
end

local function begin_draining()
  run_even_when_full(jobs)
  if not stored_state then
    begin_growing()
  end
end

-- How many idle sessions save will wake.
local to_wake = 0

local function save()
  if to_wake > 0 then
    for _, member in ipairs(first_of(IDLE, math.min(to_wake, MOST_WOKEN))) do
      changes[member] = false
      wake(client_of(sub(member, 2)), sub(member, 2), '')
    end
  end
  flush()
  write_state()
end

local function save_or_vanish()
  save()
  if paused == 0 and redis.call('ZCARD', index) == 1 then
    redis.call('DEL', jobs, index)
  end
end

local function put_run(state, lane, rank, ready, first, length)
  local member = member_of(state, lane, rank, ready, first, length)
  changes[member], count[state] = true, count[state] + length
  if state == WAITING then
    changes[BY_AGE .. sub(member, 7, 19)] = true
  end
  return member
end

-- Takes jobs out of a run, from the number `from` on.
local function cut(run, from, length)
  changes[run.member], count[run.state] = false, count[run.state] - run.length
  if run.state == WAITING then
    changes[BY_AGE .. sub(run.member, 7, 19)] = false
  end
  if run.member == open_run then
    open_run = ''
  end
  if from > run.first then
    put_run(run.state, run.lane, run.rank, run.ready, run.first, from - run.first)
  end
  local rest, beyond = from + length, run.first + run.length
  if rest < beyond then
    put_run(run.state, run.lane, run.rank, get_job(field_of(rest)).ready, rest, beyond - rest)
  end
end

local function cut_front(runs, length)
  for _, run in ipairs(runs) do
    if length > 0 then
      cut(run, run.first, math.min(length, run.length))
      length = length - run.length
    end
  end
end

-- The state and time of a job that is due after a delay, and no sooner than `at`.
local function state_when(delay, at)
  local due = math.max(now_micros + delay, at)
  if due > now_micros then
    return DELAYED, math.max(due, stamp)
  end
  return WAITING, stamp
end

-- Stores a job that is in no run, and gives it one.
local function place(job, state, ready)
  if state == WAITING and ready == stamp then
    open_run = ''
  end
  job.ready = ready
  redis.call('HSET', jobs, job.field, pack(JOB_FORMAT, job.size, job.rank, ready, job.added, job.attempts,
    job.losses, #job.id, #job.error) .. job.id .. job.error .. job.payload)
  put_run(state, lane_of(job), job.rank, ready, job.number, 1)
  to_wake = to_wake + (state == DEAD and 0 or 1)
end

local function revive(job)
  job.attempts, job.losses = 0, 0
  place(job, WAITING, stamp)
end

-- Deletes a job that is in no run, and frees its id.
local function erase(job)
  redis.call('HDEL', jobs, job.field, 'payload:' .. job.field, 'id:' .. job.id)
end

local function timer_of(time, field)
  return TIMER .. pack('>I7', time) .. field
end

local function drop_session(session)
  changes[timer_of(session.expiry, 'session:' .. session.id)] = false
  changes[IDLE .. session.id] = false
end

local function put_session(id, serial, expiry, last_claimed, held)
  redis.call('HSET', jobs, 'session:' .. id, pack(SESSION_FORMAT, serial, expiry, last_claimed) .. held)
  changes[timer_of(expiry, 'session:' .. id)] = true
end

local function delete_session(session)
  drop_session(session)
  changes[SESSION .. session.id] = false
  redis.call('HDEL', jobs, 'session:' .. session.id)
end
