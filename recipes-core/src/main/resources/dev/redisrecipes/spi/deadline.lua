-- Takes the call's deadline, which the core sends after the script's own arguments.
-- include: clock
local deadline = tonumber(table.remove(ARGV))

-- The refusal of a call that came too late. It carries the time, for the client to resynchronise.
local function late()
  return redis.error_reply(string.format('LATE %.0f', now))
end
