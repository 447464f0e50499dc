-- A page of the waiting, delayed or dead jobs.
-- KEYS: the jobs, the index
-- ARGV: the state, the position of the last job seen or '', and the size of the page
-- Returns {jobs, the position of the last of them or '' at the end}.
-- include: runs
local state, after, most = ARGV[1], ARGV[2], tonumber(ARGV[3])
local members = range('(' .. (after == '' and state or after), end_of(state), most + 1)
local run = after ~= '' and run_holding(after)
if run then
  local rest = run_of(after).first + 1
  table.insert(members, 1, member_of(state, run.lane, run.rank, run.ready, rest, run.first + run.length - rest))
end
local fields = {}
list_jobs(members, fields, most + 1)
local listed = #fields
fields[most + 1] = nil
local page = jobs_reply(fields)
return { page, #fields < listed and position_of(state, decode_job(fields[#fields], page[3][#fields])) or '' }
