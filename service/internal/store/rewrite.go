package store

import (
	"context"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
)

// job reads some sets of one name in one segment, changes them in Go, and swaps
// them in together. Importing, packing and unpacking are all jobs.
type job struct {
	segment Segment
	sets    []Set
	change  func([]*piece)
}

// piece is one set of a job, for its change function to alter.
type piece struct {
	members bitmap.Set
	// live asks for an encoding that a script can add room members to.
	live bool
	room int
	// dirty asks for the piece to be written, and altered for a new stamp too.
	dirty, altered bool

	entry Entry
}

// rewriteBytes bounds the data of the jobs that share a pipeline.
const rewriteBytes = 2 << 20

// swapScript replaces segments and their entries if no entry has changed.
//
// KEYS: the index, then the data keys. ARGV: now, then for each key: its part, the
// entry that was read or "", the new entry or "" to leave it be, the new bytes,
// and the time to live or 0. Reply: "done", or nothing.
var swapScript = conn.NewScript(`
for i = 2, #KEYS do
	if (redis.call('HGET', KEYS[1], ARGV[5*i - 8]) or '') ~= ARGV[5*i - 7] then return {} end
end
redis.call('HSETNX', KEYS[1], 'lost', ARGV[1])
for i = 2, #KEYS do
	local part, entry, bytes, ttl = ARGV[5*i - 8], ARGV[5*i - 6], ARGV[5*i - 5], ARGV[5*i - 4]
	if entry ~= '' then
		if bytes == '' then
			redis.call('DEL', KEYS[i])
		elseif ttl == '0' then
			redis.call('SET', KEYS[i], bytes)
		else
			redis.call('SET', KEYS[i], bytes, 'PX', ttl)
		end
		redis.call('HSET', KEYS[1], part, entry)
	end
end
return {'done'}
`)

// rewrite tries each job once, and returns the numbers of those that lost their swap.
func (s *Store) rewrite(ctx context.Context, jobs []job) ([]int, error) {
	// Entries are read before data: if they are the same at the swap, the data was theirs.
	indexes := make([]indexRead, len(jobs))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, j := range jobs {
			indexes[i] = s.readIndex(ctx, p, j.segment, j.sets)
		}
	})
	if err != nil {
		return nil, err
	}
	var losers []int
	for from := 0; from < len(jobs); {
		to, bytes := from, 0
		for ; to < len(jobs) && bytes < rewriteBytes; to++ {
			for i := range jobs[to].sets {
				bytes += parseEntry(indexes[to].stored(i)).Bytes
			}
		}
		lost, err := s.rewriteBatch(ctx, jobs[from:to], indexes[from:to], bytes)
		if err != nil {
			return nil, err
		}
		for _, i := range lost {
			losers = append(losers, from+i)
		}
		from = to
	}
	return losers, nil
}

func (s *Store) rewriteBatch(ctx context.Context, jobs []job, indexes []indexRead, bytes int) ([]int, error) {
	data := make([]*redis.SliceCmd, len(jobs))
	err := s.pipeBytes(ctx, bytes, func(p redis.Pipeliner) {
		for i, j := range jobs {
			data[i] = s.readData(ctx, p, j.segment, j.sets)
		}
	})
	if err != nil {
		return nil, err
	}
	var (
		calls []*conn.Call
		whose []int
	)
	for i, j := range jobs {
		if call := s.swapCall(j, indexes[i], texts(data[i])); call != nil {
			calls, whose = append(calls, call), append(whose, i)
		}
	}
	if err := s.redis.Run(ctx, calls...); err != nil {
		return nil, err
	}
	var losers []int
	for i, call := range calls {
		if len(call.Reply) == 0 {
			losers = append(losers, whose[i])
		}
	}
	return losers, nil
}

// swapCall runs a job's change. It returns nil if there is nothing to write.
func (s *Store) swapCall(j job, index indexRead, data []string) *conn.Call {
	now := s.options.Now()
	pieces := make([]*piece, len(j.sets))
	for i := range pieces {
		pieces[i] = newPiece(index, i, data[i], now.Unix())
	}
	j.change(pieces)

	call := &conn.Call{Script: swapScript, Keys: []string{s.keys.index(j.segment, j.sets[0].Name)}, Args: []any{now.Unix()}}
	dirty := false
	for i, p := range pieces {
		set := j.sets[i]
		entry, encoded := "", []byte{}
		if p.dirty {
			entry, encoded = p.encode(set.Term.Deadline, now.Unix())
			dirty = true
		}
		call.Keys = append(call.Keys, s.keys.data(j.segment, set.Name, set.Part))
		call.Args = append(call.Args, string(set.Part), index.stored(i), entry, encoded, ttl(set.Term.Deadline, now))
	}
	if !dirty {
		return nil
	}
	return call
}

func newPiece(index indexRead, i int, encoded string, now int64) *piece {
	entry := index.entry(i, now)
	p := &piece{entry: entry, live: entry.written != 0}
	if entry.Stamp == "" && index.stored(i) != "" { // expired, though Redis may still hold it
		return p
	}
	members, err := decode(encoded)
	p.members = members
	switch {
	case entry.Stamp == "" && members.Len() > 0: // the data has outlived its index
		p.entry.Harm = Unharmed
	case err != nil || members.Len() != entry.Count:
		p.entry.Harm, p.altered = Damaged, true
	}
	return p
}

func (p *piece) encode(deadline, now int64) (entry string, encoded []byte) {
	next := Entry{Count: p.members.Len(), Stamp: p.entry.Stamp, Harm: p.entry.Harm, deadline: deadline}
	if p.altered || next.Stamp == "" {
		next.Stamp = newStamp()
	}
	if p.live {
		encoded, next.written = p.members.Live(p.room), now
	} else {
		encoded = p.members.Packed()
	}
	next.Bytes = len(encoded)
	return next.String(), encoded
}
