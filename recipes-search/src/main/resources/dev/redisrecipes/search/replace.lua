-- Puts a merged segment in the place of its inputs.
-- KEYS: the partition
-- ARGV: as new-segment.lua says; then the state that it was made from, and the names of its inputs
-- Returns -1 if it no longer applies, 1 if pages of the inputs are left for tidy.lua, and otherwise 0.
-- include: core/when-full
-- include: new-segment
-- include: run
-- include: litter
local run = find_run(ARGV[own + 2], name)
-- A claim has checked the descent already, and is lost with any state before it.
if not run or upload_is_lost() or not (claimed or descends_from(ARGV[own + 1])) then
  return -1
end
run_even_when_full(partition)
local after = string.sub(manifest, run.after)
local debt = redis.call('HGET', partition, 'debt')
publish(string.sub(manifest, 1, run.start - 1), after, run.first, run.last, '', debt, 0)
for at = run.start, run.after - 1, ENTRY_SIZE do
  local input, _, _, _, _, pages = struct.unpack(ENTRY, manifest, at)
  loose[#loose + 1] = { name = input, deadline = 0, first = 0, last = 0, pages = pages }
end
return delete_litter()
