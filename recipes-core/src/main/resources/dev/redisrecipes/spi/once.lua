-- Applies an operation once, however often its call arrives.
-- The core sends the slot's hash of receipts after the script's keys, and after its arguments the
-- receipts that the client no longer needs and the call's id. A receipt is its deadline (8 bytes),
-- then the result in MessagePack.
local function once(operation)
  local receipts = table.remove(KEYS)
  local call_id = table.remove(ARGV)
  local spent = table.remove(ARGV)

  local receipt = redis.call('HGET', receipts, call_id)
  if receipt then
    -- Writing it again gives WAIT something to confirm. The delete lets that pass on a full Redis.
    redis.call('HDEL', receipts, '')
    redis.call('HSET', receipts, call_id, receipt)
    return (cmsgpack.unpack(string.sub(receipt, 9)))
  end
  if now > deadline then
    return late()
  end

  local result = operation()
  redis.call('HSET', receipts, call_id, struct.pack('>d', deadline) .. cmsgpack.pack(result))
  if spent ~= '' then
    local ids = {}
    for id in string.gmatch(spent, '%S+') do
      ids[#ids + 1] = id
    end
    redis.call('HDEL', receipts, unpack(ids))
  end
  return result
end
