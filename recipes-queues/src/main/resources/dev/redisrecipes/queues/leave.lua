-- Ends a session that holds no job.
-- KEYS: the jobs, the index
-- ARGV: its id, and for how many µs a stray copy of its first turn may still arrive
-- Returns 0.
-- include: changing
local session = get_session(ARGV[1])
if session and session.held == '' then
  begin_draining()
  delete_session(session)
  if ARGV[2] ~= '0' then
    put_session(session.id, 0, now_micros + ARGV[2], 0, '')
  end
  to_wake = 1
  save_or_vanish()
end
return 0
