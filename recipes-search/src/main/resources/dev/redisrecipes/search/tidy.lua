-- Deletes, a bounded part at a time, pages that no segment owns.
-- KEYS: the partition
-- ARGV: the name of an upload to give up, or ''
-- Returns 1 if more are left, and otherwise 0.
-- include: core/when-full
-- include: litter
if #loose == 0 then
  return 0
end
run_even_when_full(partition)
local abandoned = upload_named(ARGV[1])
if abandoned then
  abandoned.deadline = 0
end
return delete_litter()
