-- A page of the running jobs, by session and then by number.
-- KEYS: the jobs, the index
-- ARGV: the state; the state, number and session of the last job seen, or ''; the size of the page
-- Returns {jobs, where to go on or '' at the end}.
-- include: stored
local MOST_SESSIONS = 200
local after, most = ARGV[2], tonumber(ARGV[3])
local last_id, last_seen = sub(after, 8), after == '' and 0 or unpack_struct('>I6', after, 2)
local members = range('[' .. SESSION .. last_id, end_of(SESSION), MOST_SESSIONS + 1)
local fields, holders, onward = {}, {}, ''
for i, member in ipairs(members) do
  local id, numbers = sub(member, 2), {}
  if i > MOST_SESSIONS or #fields > most then
    onward = RUNNING .. field_of(0) .. id
    break
  end
  for _, field in ipairs(fields_in(get_session(id).held)) do
    local number = unpack_struct('>I6', field)
    if id ~= last_id or number > last_seen then
      numbers[#numbers + 1] = number
    end
  end
  table.sort(numbers)
  for n = 1, math.min(#numbers, most + 1 - #fields) do
    holders[#fields + 1] = id
    fields[#fields + 1] = field_of(numbers[n])
  end
end
local listed = #fields
fields[most + 1] = nil
local page = jobs_reply(fields)
return { page, #fields < listed and RUNNING .. fields[#fields] .. holders[#fields] or onward }
