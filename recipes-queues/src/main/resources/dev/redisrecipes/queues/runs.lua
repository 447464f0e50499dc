-- The index lists jobs in runs: consecutive numbers of one state and priority, in order of time.
-- So a batch costs a few commands, a job little more memory than its record, and neither promoting
-- nor claiming rewrites a record. A job that is in no run is running.
-- include: stored

-- Jobs that were running when their worker died twice wait in a lane of their own. A session takes
-- one of them at a time, so that the one that kills workers drags no other to the dead letters.
local SUSPECT_LANE, USUAL_LANE = 0, 1
local function lane_of(job)
  return job.losses >= 2 and SUSPECT_LANE or USUAL_LANE
end

local function member_of(state, lane, rank, ready, first, length)
  if state == WAITING then
    return state .. pack('>BI4I7I6I4', lane, rank, ready, first, length)
  end
  return state .. pack('>I7I6I4I4', ready, first, length, rank)
end

local function run_of(member)
  local state, lane, rank, ready, first, length = sub(member, 1, 1), USUAL_LANE
  if state == WAITING then
    lane, rank, ready, first, length = unpack_struct('>BI4I7I6I4', member, 2)
  else
    ready, first, length, rank = unpack_struct('>I7I6I4I4', member, 2)
  end
  return { member = member, state = state, lane = lane, rank = rank, ready = ready, first = first, length = length }
end

-- Sorts after the run that holds this job, and before the next.
local function position_of(state, job)
  return member_of(state, lane_of(job), job.rank, job.ready, job.number, 4294967295)
end

local function run_holding(position)
  flush()
  local job = run_of(position)
  local member = redis.call('ZREVRANGEBYLEX', index, '[' .. position, '[' .. job.state, 'LIMIT', '0', '1')[1]
  local run = member and run_of(member)
  return run and run.first <= job.first and job.first < run.first + run.length and run
end

-- A job's state and its run.
local function locate(job)
  for _, state in ipairs({ WAITING, DELAYED, DEAD }) do
    local run = run_holding(position_of(state, job))
    if run then
      return state, run
    end
  end
  return RUNNING
end

-- Appends the fields of the jobs in these members until there are `most`, and returns their runs.
local function list_jobs(members, fields, most)
  local runs, listed = {}, #fields
  for i = 1, #members do
    if listed >= most then
      break
    end
    local run = run_of(members[i])
    runs[i] = run
    for number = run.first, run.first + math.min(run.length, most - listed) - 1 do
      listed = listed + 1
      fields[listed] = pack('>I6', number)
    end
  end
  return runs
end
