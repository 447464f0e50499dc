-- Reads one page of the requests that have not expired, in no order.
-- KEYS: the line
-- ARGV: '', the cursor
-- Returns {next cursor, stored limit, {id, status, weight, token, since, expiry, owner}...}.
-- include: line
local page = redis.call('HSCAN', key, ARGV[2], 'COUNT', 200)
local reply, fields = { page[1], stored_limit }, page[2]
for i = 1, #fields, 2 do
  local r = fields[i] ~= 'state' and decode(fields[i], fields[i + 1])
  if r and r.expiry > now and r.status ~= CANCELLED then
    reply[#reply + 1] = { r.id, r.status, r.weight, r.token, r.since, r.expiry, r.owner }
  end
end
return reply
