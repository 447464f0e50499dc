-- The server's time: `now` in milliseconds and `now_micros`, both since the epoch.
local time = redis.call('TIME')
local now_micros = time[1] * 1000000 + time[2]
local now = (now_micros - now_micros % 1000) / 1000
