-- Deletes or revives the first jobs of a state.
-- KEYS: the jobs, the index
-- ARGV: the state, the action, and how many jobs at most
-- Returns how many it changed.
-- include: changing
local fields = {}
local runs = list_jobs(first_of(ARGV[1], ARGV[3]), fields, tonumber(ARGV[3]))
local records = read_records(fields)
if records[1] then
  begin_draining()
  cut_front(runs, #records)
  for i, record in ipairs(records) do
    local change = ARGV[2] == 'delete' and erase or revive
    change(decode_job(fields[i], record))
  end
  save_or_vanish()
end
return #records
