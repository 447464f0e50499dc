-- A step of links is 'link', the caller's settings and a stamp, then for each link its two ends and
-- since when it exists as of that stamp, or ''. KEYS[2] is the outbox.
-- include: partition
-- include: core/outbox
local outbox = KEYS[2]
local link_words, stamp

local function begin_links(count, settings)
  local as_of = take_stamps(count)
  link_words, stamp = { 'link', settings, as_of }, as_of - count
end

local function note_link(from, to, since)
  local n = #link_words
  link_words[n + 1], link_words[n + 2], link_words[n + 3] = from, to, since or ''
end

-- Returns whether the link is new.
local function add_link(list, from, to)
  stamp = stamp + 1
  local is_new = redis.call('ZADD', list, 'NX', digits(stamp), to) == 1
  note_link(from, to, is_new and stamp or redis.call('ZSCORE', list, to))
  return is_new
end

local function end_links()
  return add_step(outbox, link_words)
end
