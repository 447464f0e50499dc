-- Stores some pages of a claimed upload, and gives it more time.
-- KEYS: the partition
-- ARGV: as new-segment.lua says; then whether it is a merge, which ends by freeing memory
-- Returns 1, or 0 if the upload is lost.
-- include: core/when-full
-- include: new-segment
if upload_is_lost() then
  return 0
end
if ARGV[own + 1] == '1' then
  run_even_when_full(partition)
end
store_pages({})
upload.pages = math.max(upload.pages, page_count)
upload.deadline = now + UPLOAD_MILLIS
save_loose()
return 1
