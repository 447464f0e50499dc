-- What falls due with time. Each function does a bounded share, and the caller comes again for more.
-- include: changing
local MOST_PROMOTED, MOST_EXPIRED = '400', 200

local function promote()
  for _, member in ipairs(count[DELAYED] > 0 and due_of(DELAYED, MOST_PROMOTED) or {}) do
    local ready, first, length, rank = unpack_struct('>I7I6I4I4', member, 2)
    changes[member], count[DELAYED], open_run = false, count[DELAYED] - length, ''
    put_run(WAITING, USUAL_LANE, rank, ready, first, length)
  end
end

-- Returns up to `most` jobs of a session whose lease ran out to their places, and how many it did.
local function reclaim(session, most, most_losses)
  local fields, rest = fields_in(sub(session.held, 1, 6 * most)), sub(session.held, 6 * most + 1)
  for _, field in ipairs(fields) do
    local job = get_job(field)
    job.losses, count[RUNNING] = job.losses + 1, count[RUNNING] - 1
    if job.losses < most_losses then
      place(job, WAITING, job.ready)
    else
      job.error = 'Its worker died or lost the lease ' .. job.losses .. ' times in a row'
      place(job, DEAD, stamp)
    end
  end
  if rest == '' then
    delete_session(session)
  else
    put_session(session.id, 0, session.expiry, 0, rest)
  end
  return #fields
end

-- Ends silent sessions, and frees the ids of finished jobs.
local function expire(most_losses)
  local budget = MOST_EXPIRED
  for _, timer in ipairs(due_of(TIMER, MOST_EXPIRED)) do
    if budget <= 0 then
      break
    end
    local field = sub(timer, 9)
    changes[timer], budget = false, budget - 1
    if sub(field, 1, 8) == 'session:' then
      budget = budget - reclaim(get_session(sub(field, 9)), budget + 1, most_losses)
    elseif redis.call('HGET', jobs, field) == field_of(0) .. sub(timer, 2, 8) then
      redis.call('HDEL', jobs, field)
    end
  end
end
