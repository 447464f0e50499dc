-- Adds, replaces, raises or removes entries, until it has done a bounded amount of work.
-- KEYS: the autocomplete
-- ARGV: 'add', 'replace', 'raise' or 'remove'; then for each entry its identity, weight or amount,
--   label, keys (a line each) and details
-- Returns {entries dealt with, how many of them were there, prefixes for refill.lua}, or 'overflow'.
-- include: completions
local MOST_STEPS = 600
local kind, steps = ARGV[1], 0
-- Stays while the script runs, so that the set is never empty before its end.
local PLACEHOLDER = '\255'

local function rank_of(record)
  local bytes = { string.byte(struct.pack('>d', record.weight == 0 and 0 or record.weight), 1, 8) }
  if bytes[1] < 128 then
    for i = 1, 8 do
      bytes[i] = (i == 1 and 127 or 255) - bytes[i]
    end
  end
  return string.char(unpack(bytes)) .. record.label
end

-- For each prefix seen, the last member that its list had, or false if it has no list.
local lists, listed = {}, {}

-- Calls `visit` with each listed prefix of a key. Returns the shortest prefix that has no list.
local function along(key, visit)
  for length = 0, #key do
    local prefix = string.sub(key, 1, length)
    if lists[prefix] == nil then
      lists[prefix] = last_listed(prefix) or false
      listed[#listed + 1] = lists[prefix] and prefix or nil
      steps = steps + 4
    end
    if not lists[prefix] then
      return prefix
    end
    visit(prefix)
    steps = steps + 1
  end
end

local function start_list_if_crowded(prefix)
  local from, to = '[' .. prefix, '(' .. prefix .. '\255'
  if not lists[prefix] and redis.call('ZLEXCOUNT', set, from, to) > MOST_UNLISTED then
    local members = range(from, to, -1)
    for i, member in ipairs(members) do
      members[i] = prefix .. '\0' .. rank_of_entry(member)
    end
    add_all(members)
    lists[prefix], listed[#listed + 1], steps = members[1], prefix, steps + #members
  end
end

local function remove(record)
  local rank = rank_of(record)
  for key in string.gmatch(record.keys, '[^\n]+') do
    local members = { key .. '\1' .. rank }
    along(key, function(prefix)
      members[#members + 1] = prefix .. '\0' .. rank
    end)
    redis.call('ZREM', set, unpack(members))
  end
  redis.call('ZREM', set, record.member)
end

local function insert(identity, record)
  local rank, unlisted = rank_of(record), {}
  local packed = struct.pack(RECORD, record.weight, #record.label, record.label, #record.keys, record.keys)
  local members = { '\255' .. identity .. '\0' .. packed .. record.details }
  for key in string.gmatch(record.keys, '[^\n]+') do
    members[#members + 1] = key .. '\1' .. rank
    local prefix = along(key, function(each)
      members[#members + 1] = each .. '\0' .. rank
    end)
    unlisted[#unlisted + 1] = prefix
  end
  add_all(members)
  for _, prefix in ipairs(unlisted) do
    start_list_if_crowded(prefix)
  end
end

if kind == 'raise' then
  local record = record_of(ARGV[2])
  if record and math.abs(record.weight + tonumber(ARGV[3])) == math.huge then
    return 'overflow'
  end
elseif kind == 'remove' then
  -- A first write that deletes lets the rest run on a full Redis.
  redis.call('ZREM', set, '')
end
redis.call('ZADD', set, 0, PLACEHOLDER)

local done, found = 0, 0
for at = 2, #ARGV, 5 do
  local identity, weight = ARGV[at], tonumber(ARGV[at + 1])
  local old = record_of(identity)
  if old and kind ~= 'add' then
    remove(old)
  end
  if kind == 'raise' and old then
    old.weight = old.weight + weight
    insert(identity, old)
  elseif kind == 'replace' or (kind == 'add' and not old) then
    local label = old and old.label or ARGV[at + 2]
    insert(identity, { weight = weight, label = label, keys = ARGV[at + 3], details = ARGV[at + 4] })
  end
  done, found = done + 1, found + (old and 1 or 0)
  if steps > MOST_STEPS then
    break
  end
end

local short = {}
for _, prefix in ipairs(listed) do
  if trim(prefix, is_fence(lists[prefix]) and lists[prefix]) then
    short[#short + 1] = prefix
  end
end
redis.call('ZREM', set, PLACEHOLDER)
return { done, found, short }
