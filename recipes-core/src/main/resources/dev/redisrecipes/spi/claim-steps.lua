-- Takes up a few overdue steps, which nobody else then does for a while.
-- KEYS: the outbox
-- Returns the steps.
-- include: outbox
local outbox = KEYS[1]
local steps = redis.call('ZRANGEBYSCORE', outbox, '-inf', string.format('%.0f', now), 'LIMIT', '0', '16')
for _, step in ipairs(steps) do
  redis.call('ZREM', outbox, '') -- A delete first lets it run on a full Redis.
  redis.call('ZADD', outbox, step_due, step)
end
return steps
