-- What a live write checks and notes beside its sets, from some key and argument on. Without them it does nothing.
--
-- KEYS: the owners of anonymous ids, then the tickets of each stream.
-- ARGV: how many anonymous users the write adds, and their positions. Then for each stream: the least position among its
--   tickets, or '' if its floor bars none; its new floor; its seconds to live or 0; how many tickets have ids; those ids;
--   and their positions.
-- A refusal: "taken" if a ticket has been noted before, or "linked" and the positions of those who have an owner.
--
-- A stream's key has each id under its position, and the empty member under the floor.

local AT_ONCE = 1000

-- Calls a command on a key with some of the arguments, and visit with each part of its reply and that one's argument.
local function eachReply(command, key, from, to, visit)
	for first = from, to, AT_ONCE do
		for i, found in ipairs(redis.call(command, key, unpack(ARGV, first, math.min(first + AT_ONCE - 1, to)))) do
			if found then visit(ARGV[first + i - 1]) end
		end
	end
end

local function checkGuard(key, at)
	local streams, linked, taken = {}, {'linked'}, false
	if key > #KEYS then return nil, streams end
	local anonymous, lastAnonymous = at + 1, at + tonumber(ARGV[at])
	at = lastAnonymous + 1
	for k = key + 1, #KEYS do
		local stream = {key = KEYS[k], floor = ARGV[at + 1], ttl = ARGV[at + 2], ids = at + 4, count = tonumber(ARGV[at + 3])}
		local floor = redis.call('ZSCORE', stream.key, '') or '0'
		if tonumber(floor) > tonumber(stream.floor) then stream.floor = floor end
		taken = taken or ARGV[at] ~= '' and tonumber(ARGV[at]) < tonumber(floor)
		eachReply('ZMSCORE', stream.key, stream.ids, stream.ids + stream.count - 1, function() taken = true end)
		streams[#streams + 1], at = stream, stream.ids + 2*stream.count
	end
	if taken then return {'taken'} end
	eachReply('HMGET', KEYS[key], anonymous, lastAnonymous, function(position) linked[#linked + 1] = position end)
	if #linked > 1 then return linked end
	return nil, streams
end

local function noteTickets(streams)
	for _, stream in ipairs(streams) do
		for first = 0, stream.count - 1, AT_ONCE do
			local pairs, n = {}, 0
			for i = stream.ids + first, stream.ids + math.min(first + AT_ONCE, stream.count) - 1 do
				pairs[n + 1], pairs[n + 2], n = ARGV[i + stream.count], ARGV[i], n + 2
			end
			redis.call('ZADD', stream.key, unpack(pairs))
		end
		if stream.floor ~= '0' then
			redis.call('ZADD', stream.key, stream.floor, '')
			-- Dropping more than are added keeps up, and keeps the script short after a pause.
			local old = math.min(redis.call('ZCOUNT', stream.key, '-inf', '(' .. stream.floor), 2*stream.count + 10*AT_ONCE)
			if old > 0 then redis.call('ZREMRANGEBYRANK', stream.key, 0, old - 1) end
		end
		if stream.ttl ~= '0' then redis.call('EXPIRE', stream.key, stream.ttl) end
	end
end

