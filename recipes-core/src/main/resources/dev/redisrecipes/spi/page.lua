-- include: order

-- The rank, in the page's direction, of what follows a place in a sorted set.
local function rank_after(key, range, descending, score, member)
  if tonumber(redis.call('ZSCORE', key, member) or '') == tonumber(score) then
    return redis.call(descending and 'ZREVRANK' or 'ZRANK', key, member) + 1
  end
  -- The member has gone or moved, so its place is sought among those with its score.
  local first = descending and redis.call('ZCOUNT', key, '(' .. score, '+inf')
    or redis.call('ZCOUNT', key, '-inf', '(' .. score)
  return first_where(first, first + redis.call('ZCOUNT', key, score, score), function(rank)
    return bytes_before(redis.call(range, key, rank, rank)[1], member) == descending
  end)
end

-- Takes what Pager.addArguments sent, and returns members and scores in turn for Pager.pageOf.
-- They are up to limit + 1: the last only shows that there is another page.
local function read_page(key, descending, limit, score, member)
  local range = descending == '1' and 'ZREVRANGE' or 'ZRANGE'
  local first = score == '' and 0 or rank_after(key, range, descending == '1', score, member)
  return redis.call(range, key, first, first + limit, 'WITHSCORES')
end
