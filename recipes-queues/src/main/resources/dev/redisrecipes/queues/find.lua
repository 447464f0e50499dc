-- Looks a job up.
-- KEYS: the jobs, the index
-- ARGV: its id
-- Returns {} or {its state, the job}.
-- include: runs
local job = job_with_id(ARGV[1])
return job and { locate(job), jobs_reply({ job.field }) } or {}
