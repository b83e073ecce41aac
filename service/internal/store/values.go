package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// Code numbers the values of a dimension from 1; 0 is no value. A user's code
// is kept in binary, a set for each bit.
type Code uint32

// Slices is the number of bits in a Code. A dimension is always read and written
// over all of them, since another process may just have added values. The unused
// ones have no keys.
const Slices = 20

const highestCode = 1<<Slices - 1

// valuesPerCall keeps the script that numbers values short.
const valuesPerCall = 1000

// Values returns the code of every value of a dimension. A question must not change them.
func (s *Store) Values(ctx context.Context, dimension string) (map[string]Code, error) {
	r, at := s.recollect(ctx), place{inCatalog, dimension}
	if item, found := r.find(ofValues, at); found {
		return item.values, nil
	}
	var stored hash
	reading, err := r.read(func() (err error) {
		stored, err = s.readHash(ctx, keyspace.Values.Key(s.prefix, dimension))
		return err
	})
	if err != nil {
		return nil, err
	}
	codes := make(map[string]Code, len(stored))
	for value, code := range stored {
		codes[value] = Code(number(code))
	}
	r.keep(ofValues, at, memoItem{read: reading, bytes: valueBytes * len(codes), values: codes})
	return codes, nil
}

// fewValues are all read for the sake of one, where they can be kept for the next question.
const fewValues = 2000

// Codes looks values up, giving 0 for those never written. It also returns how
// many values the dimension has codes for.
func (s *Store) Codes(ctx context.Context, dimension string, values []string) ([]Code, int, error) {
	if item, found := s.recollect(ctx).find(ofRecord, place{inCatalog, dimension}); found && item.record.Values <= fewValues {
		all, err := s.Values(ctx, dimension)
		codes := make([]Code, len(values))
		for i, value := range values {
			codes[i] = all[value]
		}
		return codes, len(all), err
	}
	defer seenIn(ctx).noteRead()
	var (
		reads []*redis.SliceCmd
		total *redis.IntCmd
	)
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for batch := range slices.Chunk(values, valuesPerCall) {
			reads = append(reads, p.HMGet(ctx, keyspace.Values.Key(s.prefix, dimension), batch...))
		}
		total = p.HLen(ctx, keyspace.Values.Key(s.prefix, dimension))
	})
	if err != nil {
		return nil, 0, err
	}
	codes := make([]Code, 0, len(values))
	for _, read := range reads {
		for _, code := range texts(read) {
			codes = append(codes, Code(number(code)))
		}
	}
	return codes, int(total.Val()), nil
}

// CheckValues refuses distinct values that would take a dimension past its limit,
// and writes nothing.
func (s *Store) CheckValues(ctx context.Context, dimension string, values []string) error {
	codes, total, err := s.Codes(ctx, dimension, values)
	if err != nil {
		return err
	}
	for _, code := range codes {
		if code == 0 {
			total++
			if err := s.options.Limits.CheckValues(dimension, total); err != nil {
				return err
			}
		}
	}
	return nil
}

// numberScript gives new values the next codes. The counter is in the record, so
// that neither key's loss alone makes a code mean two values.
//
// KEYS: record, values. ARGV: the highest code, the life, then values.
// Reply: their codes, cut short if the codes run out; or "deleted".
var numberScript = conn.NewScript(`
local record = redis.call('HMGET', KEYS[1], 'kind', 'life', 'deleting')
if not record[1] or (record[2] or '') ~= ARGV[2] or record[3] then return {'deleted'} end
local last = math.max(tonumber(redis.call('HGET', KEYS[1], 'values') or 0), redis.call('HLEN', KEYS[2]))
local codes = {}
for i = 3, #ARGV do
	local code = redis.call('HGET', KEYS[2], ARGV[i])
	if not code then
		if last >= tonumber(ARGV[1]) then break end
		last = last + 1
		code = tostring(last)
		redis.call('HSET', KEYS[2], ARGV[i], code)
		redis.call('HSET', KEYS[1], 'values', code)
		redis.call('HINCRBY', KEYS[1], 'version', 1)
	end
	codes[i-2] = code
end
return codes
`)

// Number returns the codes of values of a declared dimension, giving out new ones.
func (s *Store) Number(ctx context.Context, dimension *Record, values []string) ([]Code, error) {
	codes := make([]Code, 0, len(values))
	for batch := range slices.Chunk(values, valuesPerCall) {
		call := &conn.Call{
			Script: numberScript,
			Keys:   []string{keyspace.Record.Key(s.prefix, dimension.Name), keyspace.Values.Key(s.prefix, dimension.Name)},
			Args:   []any{highestCode, string(dimension.life)},
		}
		for _, value := range batch {
			call.Args = append(call.Args, value)
		}
		if err := s.redis.Run(ctx, call); err != nil {
			return nil, err
		}
		if slices.Contains(call.Reply, "deleted") {
			return nil, errDeleted(dimension.Name)
		}
		if len(call.Reply) < len(batch) {
			return nil, errTooManyValues(dimension.Name, highestCode)
		}
		for _, code := range call.Reply {
			codes = append(codes, Code(number(code)))
		}
	}
	return codes, nil
}
