-- Deletes, revives or reschedules one job, if it is in one of some states.
-- KEYS: the jobs, the index
-- ARGV: its id, the states (joined), the action, and for 'reschedule' the delay and due time in µs
-- Returns the state that it was in, or '' if there is no such job.
-- include: changing
local job = job_with_id(ARGV[1])
if not job then
  return ''
end
local state, run = locate(job)
if string.find(ARGV[2], state, 1, true) then
  begin_draining()
  cut(run, job.number, 1)
  if ARGV[3] == 'delete' then
    erase(job)
  elseif ARGV[3] == 'revive' then
    revive(job)
  else
    job.losses = 0
    place(job, state_when(tonumber(ARGV[4]), tonumber(ARGV[5])))
  end
  save_or_vanish()
end
return state
