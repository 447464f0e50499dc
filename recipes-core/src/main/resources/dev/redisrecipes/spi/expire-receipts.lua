-- Deletes, one page at a time, receipts whose deadline has passed.
-- KEYS: a slot's receipts
-- ARGV: the cursor
-- Returns the next cursor, which is '0' at the end.
-- include: clock
local page = redis.call('HSCAN', KEYS[1], ARGV[1], 'COUNT', '100')
local fields, expired = page[2], {}
for i = 1, #fields, 2 do
  if struct.unpack('>d', fields[i + 1]) < now then
    expired[#expired + 1] = fields[i]
  end
end
if #expired > 0 then
  redis.call('HDEL', KEYS[1], unpack(expired))
end
return page[1]
