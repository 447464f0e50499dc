-- Makes the reverse list KEYS[3] agree with a link, unless it knows something newer.
-- ARGV[1..3] are the member, since when it is linked or '', and the stamp as of which that is true.
-- include: removals
local reverse, member, since, as_of = KEYS[3], ARGV[1], ARGV[2], ARGV[3]

local function mirror()
  follow_up()
  if since == '' then
    note_removal(reverse, member, as_of)
    if tonumber(redis.call('ZSCORE', reverse, member) or 0) <= tonumber(as_of) then
      redis.call('ZREM', reverse, member)
    end
  elseif removed_at(reverse, member) < tonumber(as_of) then
    redis.call('ZADD', reverse, 'GT', since, member)
  end
end
