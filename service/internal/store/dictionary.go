package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

// FirstTextOffset is the first offset that the dictionary gives out.
const FirstTextOffset Offset = 1 << 32

// Unknown is the offset of an id that the dictionary does not hold.
const Unknown = ^Offset(0)

// dictionaryBatch is the most ids in one pipeline.
const dictionaryBatch = 10_000

// Number returns the offset of an id that is its own: a decimal number below
// 2^32 without leading zeros.
func (k IDKind) Number(id string) (Offset, bool) {
	if k == TextIDs || id == "" || len(id) > 10 || id[0] == '0' && len(id) > 1 {
		return 0, false
	}
	var n Offset
	for _, digit := range []byte(id) {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		n = 10*n + Offset(digit-'0')
	}
	return n, n < FirstTextOffset
}

// Offsets looks ids up, and gives Unknown for those that were never written. It
// fails for an id whose part of the dictionary has been lost.
func (s *Store) Offsets(ctx context.Context, kind IDKind, ids []string) ([]Offset, error) {
	offsets, _, err := s.lookUp(ctx, kind, ids)
	return offsets, err
}

// lookUp is Offsets. It also returns the buckets that must be opened before the unknown ids can be enrolled.
func (s *Store) lookUp(ctx context.Context, kind IDKind, ids []string) ([]Offset, map[int]bool, error) {
	offsets, unopened := make([]Offset, 0, len(ids)), map[int]bool{}
	for batch := range slices.Chunk(ids, dictionaryBatch) {
		reads := make([]*redis.SliceCmd, len(batch))
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for i, id := range batch {
				if _, numeric := kind.Number(id); !numeric {
					reads[i] = p.HMGet(ctx, s.idKey(id), id, fieldMark)
				}
			}
		})
		if err != nil {
			return nil, nil, err
		}
		for i, id := range batch {
			offset, numeric := kind.Number(id)
			if !numeric {
				found := texts(reads[i])
				if offset = Offset(number(found[0])); offset == 0 {
					offset = Unknown
				}
				if offset == Unknown && found[1] != bucketOpen {
					unopened[bucketOf(id)] = true
				}
			}
			offsets = append(offsets, offset)
		}
	}
	return offsets, unopened, s.refuseLost(ctx, unopened)
}

// Enrol is Offsets for a write: it gives new text ids the next free offsets.
func (s *Store) Enrol(ctx context.Context, kind IDKind, ids []string) ([]Offset, error) {
	offsets, unopened, err := s.lookUp(ctx, kind, ids)
	if err == nil {
		err = s.openBuckets(ctx, unopened)
	}
	if err != nil {
		return nil, err
	}
	var fresh []string
	given := map[string]Offset{}
	for i, id := range ids {
		if offsets[i] == Unknown && given[id] == 0 {
			given[id] = Unknown
			fresh = append(fresh, id)
		}
	}
	for batch := range slices.Chunk(fresh, dictionaryBatch) {
		if err := s.enrolBatch(ctx, batch, given); err != nil {
			return nil, err
		}
	}
	for i, id := range ids {
		if offsets[i] == Unknown {
			offsets[i] = given[id]
		}
	}
	return offsets, nil
}

// Enrolled is how many offsets the dictionary has given out, or 0 if its counter is lost.
func (s *Store) Enrolled(ctx context.Context) (uint64, error) {
	var read *redis.SliceCmd
	if err := s.redis.Pipe(ctx, func(p redis.Pipeliner) { read = p.HMGet(ctx, keyspace.Meta.Key(s.prefix), "next", "skipped") }); err != nil {
		return 0, err
	}
	counters := texts(read)
	unused := FirstTextOffset + Offset(number(counters[1]))
	return uint64(max(Offset(number(counters[0])), unused) - unused), nil
}

// failoverGap is more offsets than a replica can have missed.
const failoverGap = 1_000_000

// reserveScript takes a run of offsets. A promoted replica may have an older counter than ids
// that live on in other slots, so where there are replicas the counter notes its master's
// replication id, and leaves a gap when that has changed. The field skipped adds up the gaps.
//
// KEYS: meta, the list of buckets, which the first run marks as whole. ARGV: how many,
// the first text offset, the bit of that mark, the gap. Reply: the first, or nothing if the counter has vanished.
var reserveScript = conn.NewScript(`
local first = redis.call('HGET', KEYS[1], 'next')
if not first then return {} end
if first == ARGV[2] then redis.call('SETBIT', KEYS[2], ARGV[3], 1) end
local info = redis.pcall('INFO', 'replication')
local master = type(info) == 'string' and string.match(info, 'master_replid:(%x+)')
local noted = redis.call('HGET', KEYS[1], 'master')
if master and master ~= noted then
	local promoted = string.find(info, 'master_replid2:0*[1-9a-f]')
	if noted or promoted then
		redis.call('HINCRBY', KEYS[1], 'next', ARGV[4])
		redis.call('HINCRBY', KEYS[1], 'skipped', ARGV[4])
		first = redis.call('HGET', KEYS[1], 'next')
	end
	if promoted or string.find(info, 'connected_slaves:[1-9]') then
		redis.call('HSET', KEYS[1], 'master', master)
	elseif noted then
		redis.call('HDEL', KEYS[1], 'master')
	end
end
redis.call('HINCRBY', KEYS[1], 'next', ARGV[1])
return {first}
`)

// enrolBatch writes offset → id before id → offset, so that an offset in use can
// always be named. Of two processes that enrol one id, the first to write it wins.
func (s *Store) enrolBatch(ctx context.Context, ids []string, given map[string]Offset) error {
	reserve := &conn.Call{
		Script: reserveScript,
		Keys:   []string{keyspace.Meta.Key(s.prefix), keyspace.Buckets.Key(s.prefix)},
		Args:   []any{len(ids), uint64(FirstTextOffset), idBuckets, failoverGap},
	}
	if err := s.redis.Run(ctx, reserve); err != nil {
		return err
	}
	if len(reserve.Reply) == 0 {
		return errCounterLost
	}
	first := Offset(number(reserve.Reply[0]))

	taken, err := s.claimFields(ctx, len(ids), func(i int) (string, string, string) {
		key, field := s.offsetField(first + Offset(i))
		return key, field, ids[i]
	})
	if err != nil {
		return err
	}
	if len(taken) > 0 { // the counter went back, as when a node restarts from an old file
		return errCounterLost
	}
	taken, err = s.claimFields(ctx, len(ids), func(i int) (string, string, string) {
		return s.idKey(ids[i]), ids[i], strconv.FormatUint(uint64(first)+uint64(i), 10)
	})
	if err != nil {
		return err
	}
	return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, id := range ids {
			given[id] = first + Offset(i)
			if winner, lost := taken[i]; lost {
				key, field := s.offsetField(given[id])
				p.HDel(ctx, key, field)
				given[id] = Offset(number(winner))
			}
		}
	})
}

var errCounterLost = fault.New(fault.Unavailable,
	"the counter of the id dictionary was lost, so new text ids are refused lest two users share an offset; run rollcall check, which mends it")

// claimFields sets n hash fields unless they are set already. It returns the values that others had put there first, by
// the number of the claim.
func (s *Store) claimFields(ctx context.Context, n int, claim func(int) (key, field, value string)) (map[int]string, error) {
	claims := make([]*redis.BoolCmd, n)
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i := range claims {
			key, field, value := claim(i)
			claims[i] = p.HSetNX(ctx, key, field, value)
		}
	})
	if err != nil {
		return nil, err
	}
	// A field that was already set may be this very claim, sent twice.
	reads := map[int]*redis.StringCmd{}
	err = s.redis.Pipe(conn.OnMaster(ctx), func(p redis.Pipeliner) {
		for i := range claims {
			if !claims[i].Val() {
				key, field, _ := claim(i)
				reads[i] = p.HGet(ctx, key, field)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	taken := map[int]string{}
	for i, read := range reads {
		if read.Err() != nil {
			return nil, errContended(message.New("the id dictionary"))
		}
		if _, _, value := claim(i); read.Val() != value {
			taken[i] = read.Val()
		}
	}
	return taken, nil
}

// IDs returns the id of each offset, or "" where the dictionary has lost it.
func (s *Store) IDs(ctx context.Context, offsets []Offset) ([]string, error) {
	ids := make([]string, len(offsets))
	type bucket struct {
		key    string
		fields []string
		at     []int
		read   *redis.SliceCmd
	}
	var buckets []*bucket
	for i, offset := range offsets {
		if offset < FirstTextOffset {
			ids[i] = strconv.FormatUint(uint64(offset), 10)
			continue
		}
		key, field := s.offsetField(offset)
		if len(buckets) == 0 || buckets[len(buckets)-1].key != key {
			buckets = append(buckets, &bucket{key: key})
		}
		last := buckets[len(buckets)-1]
		last.fields, last.at = append(last.fields, field), append(last.at, i)
	}
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, b := range buckets {
			b.read = p.HMGet(ctx, b.key, b.fields...)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, b := range buckets {
		for i, id := range texts(b.read) {
			ids[b.at[i]] = id
		}
	}
	return ids, nil
}
