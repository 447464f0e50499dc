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

-- For each prefix seen, the prefix that has its list, or false; and for each of those, its last member.
local list_for, lists, listed = {}, {}, {}

local function note(prefix, owner, last)
  list_for[prefix] = owner
  if owner and not lists[owner] then
    lists[owner], listed[#listed + 1] = last or last_listed(owner), owner
  end
end

local function common_start(a, b)
  local length = 0
  while length < #a and string.byte(a, length + 1) == string.byte(b, length + 1) do
    length = length + 1
  end
  return string.sub(a, 1, length)
end

-- Gives a list to the point where a key leaves the way to `owner`. So far its matches are the owner's.
local function branch(prefix, owner, fork)
  local members = range('[' .. owner .. '\0', '(' .. owner .. '\1', -1)
  for i, member in ipairs(members) do
    members[i] = fork .. string.sub(member, #owner + 1)
  end
  add_all(members)
  note(prefix, fork, fork .. string.sub(lists[owner], #owner + 1))
  list_for[string.sub(owner, 1, #fork + 1)], steps = owner, steps + #members
end

-- Calls `visit` with each listed prefix of a key. Returns the next prefix, if the key goes on past them.
local function along(key, visit)
  local prefix = ''
  while true do
    if list_for[prefix] == nil then
      local first = range('[' .. prefix, '(' .. prefix .. '\255', 1)[1]
      note(prefix, first and list_of(first) or false)
      steps = steps + 4
    end
    local owner = list_for[prefix]
    if not owner then
      return prefix
    end
    if string.sub(key, 1, #owner) ~= owner then
      branch(prefix, owner, common_start(key, owner))
      owner = list_for[prefix]
    end
    visit(owner)
    steps = steps + 1
    if owner == key then
      return nil
    end
    prefix = string.sub(key, 1, #owner + 1)
  end
end

local function start_list_if_crowded(prefix)
  local from, to = '[' .. prefix, '(' .. prefix .. '\255'
  if not list_for[prefix] and redis.call('ZLEXCOUNT', set, from, to) > MOST_UNLISTED then
    local members = range(from, to, -1)
    local owner = common_start(string.match(members[1], '^[^\1]*'), members[#members])
    for i, member in ipairs(members) do
      members[i] = owner .. '\0' .. rank_of_entry(member)
    end
    add_all(members)
    note(prefix, owner, members[1])
    steps = steps + #members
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
