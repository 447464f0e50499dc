-- Draws one batch of a tier's winners, or repeats it. Those who have won nothing are in the fields
-- 0 up to `left`, and the last of them takes a winner's place.
-- KEYS: the raffle
-- ARGV: the tier, how many winners it has in all, the batch's number, then a random number for each
-- Returns {how many winners the tier was first drawn with, the batch}.
-- include: core/when-full
local raffle, tier, wanted = KEYS[1], ARGV[1], ARGV[2]
local batch_field = 'winners:' .. ARGV[3] .. ':' .. tier
local recorded, batch, left = unpack(redis.call('HMGET', raffle, 'tier:' .. tier, batch_field, 'left'))
run_even_when_full(raffle)
redis.call('HSET', raffle, 'tier:' .. tier, recorded or wanted) -- A repeat too gives WAIT a write.
if batch or (recorded and recorded ~= wanted) then
  return { recorded, batch or '' }
end

local winners = {}
left = tonumber(left or 0)
for i = 1, math.min(#ARGV - 3, left) do
  local place = math.fmod(tonumber(ARGV[i + 3]), left)
  left = left - 1
  local winner, last = unpack(redis.call('HMGET', raffle, place, left))
  redis.call('HSET', raffle, place, last, 'won:' .. winner, tier)
  redis.call('HDEL', raffle, left)
  winners[i] = struct.pack('>I2c0', #winner, winner)
end
batch = table.concat(winners)
redis.call('HSET', raffle, batch_field, batch, 'left', left)
return { wanted, batch }
