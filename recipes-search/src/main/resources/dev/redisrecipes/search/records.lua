-- Reads entries in full.
-- KEYS: the autocomplete
-- ARGV: their identities
-- Returns {weight as 8 bytes, label, details} for each that is there.
-- include: completions
local records = {}
for _, identity in ipairs(ARGV) do
  local record = record_of(identity)
  if record then
    records[#records + 1] = { struct.pack('>d', record.weight), record.label, record.details }
  end
end
return records
