-- Stops or resumes claims and schedules.
-- KEYS: the jobs, the index
-- ARGV: 1 to pause, 0 to resume
-- Returns 0.
-- include: changing
begin_draining()
paused = tonumber(ARGV[1])
to_wake = paused == 0 and MOST_WOKEN or 0
save_or_vanish()
return 0
