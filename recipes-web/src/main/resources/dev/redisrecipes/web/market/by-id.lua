-- What the operations share that apply once for the caller's id. A refusal leaves the id unused.
-- ARGV: first the id after its kind, a digest of the operation's terms, for how long to remember it
-- include: market/market
local id, terms = ARGV[1], ARGV[2]
local earlier = redis.call('HGET', hash, id)
if earlier then
  return answer(earlier == terms and 'ALREADY_DONE' or 'CONFLICT')
end

-- Notes the id, and forgets some old ones. Call it once nothing can refuse the operation.
local function use_id()
  redis.call('HSET', hash, id, terms)
  redis.call('ZADD', index, '0', string.format('t%015.0f', now + ARGV[3]) .. id)
  local old = redis.call('ZRANGEBYLEX', index, '[t', string.format('(t%015.0f', now), 'LIMIT', '0', '20')
  for _, member in ipairs(old) do
    redis.call('HDEL', hash, string.sub(member, 17))
    redis.call('ZREM', index, member)
  end
end
