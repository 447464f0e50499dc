-- Sets or removes attributes.
-- KEYS: the login
-- ARGV: the most attributes, their most bytes, how many names follow that are to go, those names,
-- then names and values in turn
-- Returns DONE, ENDED or TOO_LARGE.
-- include: core/when-full
-- include: texts
local login, most, most_bytes, first_pair = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), 4 + ARGV[3]
if redis.call('EXISTS', login) == 0 then
  return 'ENDED'
end
local old, new, replaced = read_texts(login, 'attributes'), {}, {}
for i = 4, #ARGV do
  if i < first_pair or (i - first_pair) % 2 == 0 then
    replaced[ARGV[i]] = true
  end
  if i >= first_pair then
    new[#new + 1] = ARGV[i]
  end
end
for i = 1, #old, 2 do
  if not replaced[old[i]] then
    new[#new + 1] = old[i]
    new[#new + 1] = old[i + 1]
  end
end
local packed = pack_texts(new)
if #new > 2 * most or #packed > most_bytes then
  return 'TOO_LARGE'
end
if first_pair > #ARGV then
  run_even_when_full(login)
end
redis.call('HSET', login, 'attributes', packed)
return 'DONE'
