-- Ends a request, whether it holds or waits, and hands on what it held. With the id '' it only tidies.
-- KEYS: the line
-- ARGV: id, and for how many ms a copy of its enter could still arrive (0 if none can)
-- Returns {hint, ms until the line may move}.
-- include: advance
-- include: core/when-full
local id = ARGV[1]

local request = get(id)
if request and request.status ~= CANCELLED then
  drop(request)
end
if ARGV[2] ~= '0' then
  local expiry = now + ARGV[2]
  keep_until = math.max(keep_until, expiry)
  put({
    id = id, status = CANCELLED, weight = 0, limit = 0, expiry = expiry, since = now, token = 0,
    previous = '', following = '', owner = '',
  })
end

local served, unfinished = advance()
-- Otherwise the only write is the key's deletion.
if live > 0 or stored_limit > 0 or keep_until >= now or last_token >= now_micros then
  run_even_when_full(key)
end
return { settle(served, unfinished) }
