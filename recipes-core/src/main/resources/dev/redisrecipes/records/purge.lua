-- Takes some expired records out of the index.
-- KEYS: the three of index.lua
-- Returns how many.
-- include: index
return unlist_expired('100')
