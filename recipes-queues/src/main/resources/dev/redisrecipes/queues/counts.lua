-- How a queue stands.
-- KEYS: the jobs, the index
-- Returns {waiting, delayed, running, dead, µs that the oldest job has been due or -1, paused}.
-- include: stored
local waiting_since, due = earliest(BY_AGE), earliest(DELAYED)
local oldest = math.min(waiting_since, due <= now_micros and due or math.huge)
return {
  count[WAITING], count[DELAYED], count[RUNNING], count[DEAD],
  oldest < math.huge and math.max(0, now_micros - oldest) or -1, paused,
}
