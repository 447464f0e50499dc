-- Records an upload that takes several calls. That of a merge keeps others off its segments.
-- KEYS: the partition
-- ARGV: the new segment's name, and whether it is a merge; for a merge, the state that it is made
--   from and the names of its inputs; for a put, whether the partition must exist
-- Returns 1, or 0 if it does not apply.
-- include: core/when-full
-- include: run
local name, run = ARGV[1], { first = 0, last = 0 }
if ARGV[2] == '1' then
  run = descends_from(ARGV[3]) and find_run(ARGV[4], name)
  if not run then
    return 0
  end
  run_even_when_full(partition)
elseif ARGV[3] == '1' and not latest then
  return 0
end
loose[#loose + 1] = { name = name, deadline = now + UPLOAD_MILLIS, first = run.first, last = run.last, pages = 0 }
save_loose()
return 1
