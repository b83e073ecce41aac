-- Adds and removes members of several sets in one segment, and appends to totals, with
-- their index entries and expiry. A script that fails is not rolled back, so every set is
-- checked before any is written.
--
-- KEYS: the log of erasures, the data key and the index of each set, then perhaps
--   a receipt, which keeps the reply so that a repeat gets it again and writes nothing; then those of guard.lua.
-- ARGV: now, a new stamp, the receipt's seconds to live or 0 for no receipt, the log's last line, the
--   users for the receipt, the number of sets, then for each set: its part, when its term was created, its deadline and time to live
--   (0 for none), its mode (0 silent, 1 reported, 2 exact, 3 if unset), the number of additions,
--   the operations (ascending positions of 3 bytes, with the top bit set for a
--   removal; or a block of totals), and its name's life; then those of guard.lua.
-- Reply: "done" and, for each set, the operations that changed it, unless it is
--   silent; for totals, "fold" if their blocks should be made one. Or, with nothing
--   written: "repeated", the receipt's users, and that reply again; "erasures" if the log has a newer line; a refusal of guard.lua; or
--   "life", "damaged" or "unpack", and the numbers from 0 of the sets whose index is
--   absent or of another life, that are damaged, or that are packed, tiny or lent.

local PLAIN_BYTES, MAX_LIST, LENDS, LEAST_FOLDED = 125000, 4000, 2, 32768
local now, stamp = tonumber(ARGV[1]), ARGV[2]
local byte, sub, concat = string.byte, string.sub, table.concat

-- The demo's Lua has the stack to join only so many strings at once.
local function join(pieces)
	local text = ''
	for i = 1, #pieces, 1000 do text = text .. concat(pieces, '', i, math.min(i + 999, #pieces)) end
	return text
end

local function position(text, i)
	local high, middle, low = byte(text, 3*i - 2, 3*i)
	return (high % 128)*65536 + middle*256 + low, high >= 128
end

-- The place in a list, from low on, where a position is or would be, and whether it is there.
local function search(list, wanted, low)
	local length = #list/3
	local high = length + 1
	while low < high do
		local middle = math.floor((low + high)/2)
		if position(list, middle) < wanted then low = middle + 1 else high = middle end
	end
	return low, low <= length and position(list, low) == wanted
end

local function inspect(n)
	local at = 6 + 8*n
	local set = {
		key = KEYS[2*n + 2], index = KEYS[2*n + 3], part = ARGV[at + 1], deadline = ARGV[at + 3], ttl = ARGV[at + 4],
		mode = ARGV[at + 5], adds = tonumber(ARGV[at + 6]), operations = ARGV[at + 7], damaged = '0',
	}
	local found = redis.call('HMGET', set.index, 'lost', set.part, 'life')
	if not found[1] or (found[3] or '') ~= ARGV[at + 8] then return nil end
	if not found[2] and entryOf(set.index, set.part) ~= '' then
		set.packed = true
		return set
	end
	local size = redis.call('STRLEN', set.key)
	if found[2] then
		local count, bytes, deadline, flags = string.match(found[2], '^(%d+):(%d+):%d+:(%d+):%w+:(%d)')
		if deadline ~= '0' and tonumber(deadline) <= now then
			size, set.dirty = 0, true
			-- An entry of this term that went before the term did has lost its members.
			if tonumber(deadline) > tonumber(ARGV[at + 2]) and deadline ~= set.deadline then set.damaged = '1' end
		elseif tonumber(flags) >= LENDS then
			set.packed = true
			return set
		elseif size == 0 and count ~= '0' then
			set.damaged, set.dirty = '1', true
		else
			set.count, set.bytes, set.damaged = tonumber(count), tonumber(bytes), flags
		end
	elseif size > 0 then -- the data has outlived its index
		set.dirty = true
		if sub(set.part, 1, 4) == 'day:' then -- only a rewrite can tell whether it lends
			set.packed = true
			return set
		end
	elseif found[1] ~= '0' and tonumber(ARGV[at + 2]) <= tonumber(found[1]) then
		set.damaged, set.dirty = '1', true
	end
	if sub(set.part, 1, 7) == 'totals:' then
		set.totals = size
		if set.count and set.bytes ~= size then set.damaged = '1' end
	elseif size ~= PLAIN_BYTES then
		set.list = size > 0 and size <= 3*MAX_LIST and redis.call('GET', set.key) or ''
		set.packed = size % 3 ~= 0 or size/3 + set.adds > MAX_LIST or size > 0 and byte(set.list, 1) >= 16
		-- Counting a list that was cut short anew would hide the loss.
		if not set.packed and set.count and set.count ~= size/3 then set.damaged, set.dirty = '1', true end
	end
	return set
end

-- Where each SETBIT would rewrite the string, the bits are read first, and those that differ are set together.
local function writePlain(set, changed)
	local count = set.count or redis.call('BITCOUNT', set.key)
	local bits, fields = REWRITES and redis.call('GET', set.key), REWRITES and {}
	for i = 1, #set.operations/3 do
		local at, remove = position(set.operations, i)
		local new = remove and 0 or 1
		local old = bits and math.floor(byte(bits, math.floor(at/8) + 1)/2^(7 - at%8))%2 or redis.call('SETBIT', set.key, at, new)
		if old ~= new then
			if bits then
				local n = #fields
				fields[n + 1], fields[n + 2], fields[n + 3], fields[n + 4] = 'SET', 'u1', at, new
			end
			count, set.dirty = count + new - old, true
			if changed then changed[#changed + 1] = sub(set.operations, 3*i - 2, 3*i) end
		end
	end
	for first = 1, bits and #fields or 0, 4*AT_ONCE do
		redis.call('BITFIELD', set.key, unpack(fields, first, math.min(first + 4*AT_ONCE - 1, #fields)))
	end
	return count, PLAIN_BYTES
end

local function replace(set, bytes)
	if set.ttl == '0' then
		redis.call('SET', set.key, bytes)
	else
		redis.call('SET', set.key, bytes, 'PX', set.ttl)
	end
end

-- The count of totals is their length when they were last one block.
local function writeTotals(set)
	set.dirty = set.operations ~= ''
	if not set.dirty then return end
	if set.totals == 0 then
		replace(set, set.operations)
		return #set.operations, #set.operations
	end
	local count, size = math.max(1, set.count or set.totals), redis.call('APPEND', set.key, set.operations)
	set.due = size > LEAST_FOLDED + 2*count
	return count, size
end

local function writeList(set, changed)
	local list, pieces, copied, low, member = set.list, {}, 0, 1, false
	for i = 1, #set.operations/3 do
		local wanted, remove = position(set.operations, i)
		low, member = search(list, wanted, low)
		if member == remove then
			if changed then changed[#changed + 1] = sub(set.operations, 3*i - 2, 3*i) end
			pieces[#pieces + 1] = sub(list, 3*copied + 1, 3*low - 3)
			if not remove then pieces[#pieces + 1] = sub(set.operations, 3*i - 2, 3*i) end
			copied, set.dirty = remove and low or low - 1, true
		end
	end
	if not set.dirty then return end
	pieces[#pieces + 1] = sub(list, 3*copied + 1)
	list = join(pieces)
	-- A whole new string is allocated exactly; one that grew in place would double.
	replace(set, list)
	return #list/3, #list
end

-- Leaves alone, in the slices of a dimension whose mode is 3, the users who are in any of them.
local function spareValues(sets)
	local slices, valued = {}, {}
	for _, set in ipairs(sets) do
		if set.mode == '3' then
			local users = valued[set.index] or {}
			slices[#slices + 1], valued[set.index] = set, users
			for i = 1, set.list == '' and 0 or #set.operations/3 do
				local at = position(set.operations, i)
				if set.list then
					users[at] = users[at] or select(2, search(set.list, at, 1))
				else
					users[at] = users[at] or redis.call('GETBIT', set.key, at) == 1
				end
			end
		end
	end
	for _, set in ipairs(slices) do
		local kept = {}
		for i = 1, #set.operations/3 do
			if not valued[set.index][(position(set.operations, i))] then kept[#kept + 1] = sub(set.operations, 3*i - 2, 3*i) end
		end
		set.operations = join(kept)
	end
end

local reply, total = {'done'}, tonumber(ARGV[6])
local receipt = ARGV[3] ~= '0' and KEYS[2*total + 2]
if receipt and redis.call('EXISTS', receipt) == 1 then
	reply = {'repeated', redis.call('HGET', receipt, '')}
	for n = 1, total do reply[n + 2] = redis.call('HGET', receipt, KEYS[2*n]) or '' end
	return reply
end

if (redis.call('LINDEX', KEYS[1], -1) or '') ~= ARGV[4] then return {'erasures'} end

local refusal, streams = checkGuard(2*total + (receipt and 3 or 2), 7 + 8*total)
if refusal then return refusal end

local sets, foreign, packed = {}, {'life'}, {'unpack'}
for n = 0, total - 1 do
	local set = inspect(n)
	if not set then
		foreign[#foreign + 1] = tostring(n)
	elseif set.mode == '2' and set.damaged == '1' then
		return {'damaged', tostring(n)}
	elseif set.packed then
		packed[#packed + 1] = tostring(n)
	end
	sets[n + 1] = set
end
if #foreign > 1 then return foreign end
if #packed > 1 then return packed end

noteTickets(streams)
spareValues(sets)
if receipt then
	redis.call('HSET', receipt, '', ARGV[5])
	redis.call('EXPIRE', receipt, ARGV[3])
end
for n, set in ipairs(sets) do
	local changed = set.mode ~= '0' and {}
	local count, size = (set.totals and writeTotals or set.list and writeList or writePlain)(set, changed)
	if set.dirty then
		if count == 0 then
			redis.call('DEL', set.key)
			size = 0
		end
		redis.call('HSET', set.index, set.part, concat({count, size, ARGV[1], set.deadline, stamp, set.damaged}, ':'))
	end
	reply[n + 1] = changed and join(changed) or ''
	if receipt and reply[n + 1] ~= '' then redis.call('HSET', receipt, set.key, reply[n + 1]) end
	if set.due then reply[n + 1] = 'fold' end
end
return reply
