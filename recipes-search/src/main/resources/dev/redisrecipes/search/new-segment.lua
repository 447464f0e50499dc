-- The first arguments of a script that stores pages: the segment's name, whether its upload was
-- claimed, the pages of its head, how many pages were sent before, how many follow, and those.
-- include: partition
local name, claimed, head_pages = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3])
local pages_before, pages_here = tonumber(ARGV[4]), tonumber(ARGV[5])
local page_count = pages_before + pages_here
-- The script's own arguments follow this one.
local own = 5 + pages_here
local upload, upload_index = upload_named(name)

-- A failover or a long pause can have cost an upload its earlier pages.
local function upload_is_lost()
  return claimed and not (upload and upload.pages >= pages_before)
end

-- Stores the pages, along with any other fields and values.
local function store_pages(fields)
  for i = 1, pages_here do
    fields[#fields + 1] = name .. ':' .. (pages_before + i)
    fields[#fields + 1] = ARGV[5 + i]
  end
  redis.call('HSET', partition, unpack(fields))
end

-- Makes the segment visible as the next version, between two parts of the manifest.
local function publish(before, after, first, last, changes, debt, backlog)
  local entry = struct.pack(ENTRY, name, version + 1, first, last, head_pages, page_count)
  store_pages({
    name .. ':0', changes,
    'latest', name,
    'version', string.format('%.0f', version + 1),
    'manifest', before .. entry .. after,
    'history', string.sub(history, -HISTORY_LENGTH) .. (latest or ''),
    'debt', debt,
    'backlog', backlog,
  })
  if upload then
    table.remove(loose, upload_index)
    save_loose()
  end
end
