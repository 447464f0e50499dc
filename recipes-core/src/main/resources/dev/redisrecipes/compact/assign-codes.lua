-- Gives locations their codes, from 1 up. A code is never changed or taken back.
-- KEYS: the table, a hash from each code to its location and from '=' .. location to its code
-- ARGV: the stamp that the table takes if it gains a code, then the locations
-- Returns the table's stamp, then each code, or 0 where the table is full.
local table_key = KEYS[1]
local stamp = redis.call('HGET', table_key, '#stamp') or ARGV[1]
-- Also gives WAIT something to confirm when every code exists.
redis.call('HSET', table_key, '#stamp', stamp)
local results = {stamp}
for i = 2, #ARGV do
  local code = redis.call('HGET', table_key, '=' .. ARGV[i])
  if not code then
    code = (redis.call('HLEN', table_key) + 1) / 2
    if code > 65535 then
      code = 0
    else
      results[1] = ARGV[1]
      redis.call('HSET', table_key, '=' .. ARGV[i], code, code, ARGV[i], '#stamp', ARGV[1])
    end
  end
  results[i] = code
end
return results
