-- Making new jobs.
-- include: changing
local next_due = count[DELAYED] > 0 and earliest(DELAYED) or math.huge

-- Adds a job for each of payloads[from..to], and returns the number of the first.
local function append(rank, delay, at, id, payloads, from, to)
  local state, ready = state_when(delay, at)
  local first, length = last_number + 1, to - from + 1
  local function head(size)
    return pack(JOB_FORMAT, size, rank, ready, now_micros, 0, 0, #id, 0) .. id
  end
  local usual_head, writes, n = head(0), {}, 0
  for i = from, to do
    local field, payload = pack('>I6', first + i - from), payloads[i]
    if #payload <= MOST_INLINE_BYTES then
      writes[n + 1], writes[n + 2], n = field, usual_head .. payload, n + 2
    else
      writes[n + 1], writes[n + 2] = field, head(#payload)
      writes[n + 3], writes[n + 4], n = 'payload:' .. field, payload, n + 4
    end
  end
  redis.call('HSET', jobs, unpack(writes))
  last_number = last_number + length

  if state == DELAYED then
    put_run(DELAYED, USUAL_LANE, rank, ready, first, length)
    if ready < next_due then
      next_due, to_wake = ready, to_wake + 1
    end
    return first
  end
  -- The latest run grows for as long as no other job can belong inside it.
  local run = open_run ~= '' and next_due > stamp and run_of(open_run)
  if run and run.rank == rank and run.first + run.length == first and run.length < LONGEST_RUN then
    open_run = member_of(WAITING, USUAL_LANE, rank, run.ready, run.first, run.length + length)
    changes[run.member], changes[open_run], count[WAITING] = false, true, count[WAITING] + length
  else
    open_run = put_run(WAITING, USUAL_LANE, rank, ready, first, length)
  end
  to_wake = to_wake + length
  return first
end
