-- A ref stands for a post in a timeline: a header, then the post's id. The header is its time, its
-- stamp and its author, and also begins the stored post. A home timeline is a list of refs, newest first.
-- include: core/order
local HEADER = '>I7I7I2c0'

local function older(a, b)
  local a_time = struct.unpack('>I7', a)
  local b_time = struct.unpack('>I7', b)
  if a_time ~= b_time then
    return a_time < b_time
  end
  return bytes_before(a, b)
end

local function author_of(ref)
  return (struct.unpack('>I2c0', ref, 15))
end

-- The index of the first ref in a home timeline that is older than this one, or `length`.
local function index_after(home, length, ref)
  return first_where(0, length, function(index)
    return older(redis.call('LINDEX', home, index), ref)
  end)
end

-- A partition knows the newest ref in any of its home timelines. Returns whether this one is newer.
local function note_newest(partition, ref)
  local newest = redis.call('HGET', partition, 'newest')
  if newest and not older(newest, ref) then
    return false
  end
  redis.call('HSET', partition, 'newest', ref)
  return true
end

-- A step of posts is its kind and the caller's settings, then six words for each post. The last two
-- are the score and name of the last follower that it has reached.
local function note_post(words, time, stamp, author, id)
  for _, word in ipairs({ time, stamp, author, id, '', '' }) do
    words[#words + 1] = word
  end
end
