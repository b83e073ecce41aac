package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/ledger"
	"rollcall/service/message"
)

// job reads some sets of one name in one segment, changes them in Go, and swaps
// them in together. Importing, packing and unpacking are all jobs.
type job struct {
	segment Segment
	sets    []Set
	change  func([]*piece, erasures)
	// edits says that the job changes members, so that it must know of every erasure.
	edits bool
	// adds says that the job adds members, and so fails if its sets have been deleted. Any other job then has nothing left
	// to do.
	adds bool
	// refolds says that the job has a day and its totals, and changes only those: see refoldScript.
	refolds bool
}

// piece is one set of a job, for its change function to alter.
type piece struct {
	members bitmap.Set
	// table is nil but for totals. unreadable says that it is empty because their bytes are damaged or gone. sheet is made by rows.
	table      *ledger.Table
	sheet      *ledger.Sheet
	unreadable bool
	// live asks for an encoding that a script can add room members to.
	live bool
	room int
	// dirty asks for the piece to be written. altered says that its members have changed, so that it needs a new stamp.
	dirty, altered bool

	entry Entry
}

// rewriteBytes bounds the data of the jobs that share a pipeline.
const rewriteBytes = 2 << 20

// takeLua reads sets with their entries. They are of one instant on one server, whichever a
// proxy chose, so a swap that finds the entries unchanged has read the very bytes that it replaces.
//
// KEYS: the log of erasures, the index, then the data keys. ARGV: the part of each.
// Reply: the log's last line, the index's lost, each entry, then the bytes of each; "" for what is absent.
const takeLua = tinyLua + `
local reply = {redis.call('LINDEX', KEYS[1], -1) or '', redis.call('HGET', KEYS[2], 'lost') or ''}
for i = 1, #ARGV do reply[#reply + 1] = entryOf(KEYS[2], ARGV[i]) end
for i = 3, #KEYS do reply[#reply + 1] = redis.call('GET', KEYS[i]) or '' end
return reply
`

// swapScript replaces segments and their entries if no entry has changed.
//
// KEYS: the log of erasures, the index, then the data keys. ARGV: the name's life, the log's last
// line or "*" for any, then for each key: its part, the entry that was read or "", the new entry
// or "" to leave it be, the new bytes, and the time to live or 0.
// Reply: "done"; "changed"; or "life" if the index is absent or of another life.
var swapScript = conn.NewScript(tinyLua + `
local index = redis.call('HMGET', KEYS[2], 'lost', 'life')
if not index[1] or (index[2] or '') ~= ARGV[1] then return {'life'} end
if ARGV[2] ~= '*' and (redis.call('LINDEX', KEYS[1], -1) or '') ~= ARGV[2] then return {'changed'} end
for i = 3, #KEYS do
	if ARGV[5*i - 11] ~= '*' and entryOf(KEYS[2], ARGV[5*i - 12]) ~= ARGV[5*i - 11] then return {'changed'} end
end
for i = 3, #KEYS do
	local part, entry, bytes, ttl = ARGV[5*i - 12], ARGV[5*i - 10], ARGV[5*i - 9], ARGV[5*i - 8]
	if entry ~= '' then
		if bytes == '' then
			redis.call('DEL', KEYS[i])
		elseif ttl == '0' then
			redis.call('SET', KEYS[i], bytes)
		else
			redis.call('SET', KEYS[i], bytes, 'PX', ttl)
		end
		if isTiny(entry) ~= isTiny(ARGV[5*i - 11]) then dropEntry(KEYS[2], part) end
		redis.call('HSET', KEYS[2], isTiny(entry) and tinyField(part) or part, entry)
	end
end
return {'done'}
`)

// anyEntry stands for that of a key which a swap leaves be, whatever has become of it.
const anyEntry = "*"

// anyLine lets a swap through whatever the log of erasures says.
const anyLine erasureLine = "*"

// swapOne is the script that replaces one set, whose entry was read as listed, unless the log has a line after last.
func (s *Store) swapOne(segment Segment, set Set, last erasureLine, listed string, entry Entry, encoded []byte) *conn.Call {
	return &conn.Call{
		Script: swapScript,
		Keys:   []string{s.erasuresKey(segment), s.indexKey(segment, set.Name), s.dataKey(segment, set.Name, set.Part)},
		Args:   []any{string(set.life), string(last), string(set.Part), listed, entry.String(), encoded, ttl(entry.deadline, s.options.Now())},
	}
}

// inBatches reads the entries of jobs, and gives visit as many at a time as have about rewriteBytes of data.
func (s *Store) inBatches(ctx context.Context, jobs []job, visit func(from, to, bytes int, indexes []indexRead) error) error {
	indexes := make([]indexRead, len(jobs))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, j := range jobs {
			indexes[i] = s.readIndex(ctx, p, j.segment, j.sets)
		}
	})
	for from := 0; from < len(jobs) && err == nil; {
		to, bytes := from, 0
		for ; to < len(jobs) && bytes < rewriteBytes; to++ {
			for i := range jobs[to].sets {
				bytes += parseEntry(indexes[to].stored(i)).Bytes
			}
		}
		err, from = visit(from, to, bytes, indexes[from:to]), to
	}
	return err
}

// inspect is rewrite for jobs that only look. It runs no script, so an entry may be older than its data.
func (s *Store) inspect(ctx context.Context, jobs []job) error {
	return s.inBatches(ctx, jobs, func(from, to, bytes int, indexes []indexRead) error {
		data := make([]*redis.SliceCmd, to-from)
		err := s.pipeBytes(ctx, bytes, func(p redis.Pipeliner) {
			for i, j := range jobs[from:to] {
				data[i] = s.readData(ctx, p, j.segment, j.sets)
			}
		})
		if err != nil {
			return err
		}
		for i, j := range jobs[from:to] {
			j.change(newPieces(indexes[i], texts(data[i]), s.now()), erasures{})
		}
		return nil
	})
}

// rewrite tries each job once, and returns the numbers of those that lost their swap.
func (s *Store) rewrite(ctx context.Context, jobs []job) (losers []int, err error) {
	err = s.inBatches(ctx, jobs, func(from, to, bytes int, _ []indexRead) error {
		swaps, err := s.take(ctx, jobs[from:to], bytes)
		if err == nil {
			err = s.swap(ctx, jobs[from:to], swaps)
		}
		for i, call := range swaps {
			if call != nil && slices.Contains(call.Reply, "changed") {
				losers = append(losers, from+i)
			}
		}
		return err
	})
	return losers, err
}

// take reads the sets of jobs and runs their changes. It returns the swap of each, or nil if it has nothing to write.
func (s *Store) take(ctx context.Context, jobs []job, bytes int) ([]*conn.Call, error) {
	keys, reads := make([][]string, len(jobs)), make([]*redis.Cmd, len(jobs))
	err := s.pipeBytes(ctx, bytes, func(p redis.Pipeliner) {
		for i, j := range jobs {
			keys[i] = append([]string{s.erasuresKey(j.segment), s.indexKey(j.segment, j.sets[0].Name)}, s.dataKeys(j.segment, j.sets)...)
			parts := make([]any, len(j.sets))
			for n, set := range j.sets {
				parts[n] = string(set.Part)
			}
			reads[i] = p.Eval(ctx, takeLua, keys[i], parts...)
		}
	})
	if err != nil {
		return nil, err
	}
	swaps := make([]*conn.Call, len(jobs))
	for i, j := range jobs {
		var log erasures
		reply, err := reads[i].StringSlice()
		if err == nil && j.edits {
			log, err = s.erasuresAt(conn.OnMaster(ctx), j.segment, erasureLine(reply[0]))
		}
		if err != nil {
			return nil, err
		}
		swaps[i] = s.swapCall(j, keys[i], indexRead{sets: j.sets, given: reply[1:]}, reply[2+len(j.sets):], log)
	}
	return swaps, nil
}

// swap sends the swaps of jobs, and again those that an index of another life turned away.
func (s *Store) swap(ctx context.Context, jobs []job, swaps []*conn.Call) error {
	swaps = slices.Clone(swaps)
	for range 20 {
		calls := slices.DeleteFunc(slices.Clone(swaps), func(call *conn.Call) bool { return call == nil })
		if err := s.redis.Run(ctx, calls...); err != nil || len(calls) == 0 {
			return err
		}
		records := reclaimed{}
		for i, j := range jobs {
			if swaps[i] == nil || swaps[i].Reply[0] != "life" {
				swaps[i] = nil
				continue
			}
			var err error
			for n := 0; n < len(j.sets) && err == nil; n++ {
				err = s.renew(ctx, records, j.segment, &j.sets[n], j.adds)
			}
			if swaps[i].Args[0] = string(j.sets[0].life); errors.Is(err, errOvertaken) && !j.adds {
				swaps[i] = nil
			} else if err != nil {
				return err
			}
		}
	}
	return errContended(message.New("a segment"))
}

// swapCall runs a job's change. It returns nil if there is nothing to write.
func (s *Store) swapCall(j job, keys []string, index indexRead, data []string, log erasures) *conn.Call {
	now, last := s.options.Now(), anyLine
	pieces := newPieces(index, data, now.Unix())
	if j.change(pieces, log); j.edits {
		last = log.last()
	}
	if j.refolds {
		return s.refoldCall(j, keys, pieces[1], data[1], last)
	}
	entries, encoded := s.encodeAll(j.sets, pieces, now.Unix())
	if !slices.ContainsFunc(pieces, func(p *piece) bool { return p.dirty }) {
		return nil
	}
	call := &conn.Call{Script: swapScript, Keys: keys, Args: []any{string(j.sets[0].life), string(last)}}
	for i, set := range j.sets {
		listed := index.stored(i)
		// A writer that began before the day had totals must not change the set under them. It loses, and then writes live.
		if pieces[i].dirty && pieces[i].entry.lends && placeOf(j.sets, set.Totals().Part) < 0 {
			listed = ""
		} else if set.Part.IsTotals() && !pieces[i].dirty && !j.edits { // every live write changes them, also one that leaves the set alone
			listed = anyEntry
		}
		call.Args = append(call.Args, string(set.Part), listed, entries[i], encoded[i], ttl(set.Term.Deadline, now))
	}
	return call
}

// encodeAll gives the new entry and bytes of each piece that is to be written. Totals come after their day.
func (s *Store) encodeAll(sets []Set, pieces []*piece, now int64) (entries []string, encoded [][]byte) {
	entries, encoded = make([]string, len(sets)), make([][]byte, len(sets))
	for i, set := range sets {
		if set.Part.IsTotals() {
			lend(pieces[placeOf(sets, set.day().Part)], pieces[i])
		}
	}
	for i, set := range sets {
		if !pieces[i].dirty {
			continue
		} else if !set.Part.IsTotals() {
			entries[i], encoded[i] = s.encode(pieces[i], set, now)
			continue
		}
		var lender []byte
		if day := placeOf(sets, set.day().Part); pieces[day].entry.lends {
			lender = encoded[day]
		}
		entries[i], encoded[i] = encodeTotals(pieces[i], set, lender, now)
	}
	return entries, encoded
}

func newPieces(index indexRead, data []string, now int64) []*piece {
	pieces := make([]*piece, len(data))
	for i, set := range index.sets {
		if set.Part.IsTotals() {
			day := placeOf(index.sets, set.day().Part)
			pieces[i] = newTotalsPiece(index, i, content{data[i], data[day]}, now)
			if index.stored(day) == "" { // it may have been lost with the index
				pieces[day].entry.lends = ledger.Borrows(bytesOf(data[i]))
			}
		} else {
			pieces[i] = newPiece(index, i, data[i], now)
		}
	}
	return pieces
}

func newPiece(index indexRead, i int, encoded string, now int64) *piece {
	entry := index.entry(i, now)
	p := &piece{entry: entry, live: entry.written != 0}
	if entry.Stamp == "" && index.stored(i) != "" { // expired, though Redis may still hold it
		return p
	}
	members, err := decode(cmp.Or(entry.list(), encoded))
	p.members = members
	switch {
	case entry.Stamp == "" && members.Len() > 0: // the data has outlived its index
		p.entry.Harm = Unharmed
	case err != nil || members.Len() != entry.Count:
		p.entry.Harm, p.altered = Damaged, true
	}
	return p
}

func (s *Store) encode(p *piece, set Set, now int64) (entry string, encoded []byte) {
	if !p.live && s.fitsIndex(set.Part, p.members.Len(), p.entry.Harm) {
		return formatTiny(set.Term.Deadline, p.members), nil
	}
	next := Entry{Count: p.members.Len(), Stamp: p.entry.Stamp, Harm: p.entry.Harm, deadline: set.Term.Deadline, lends: p.entry.lends}
	if p.altered || next.Stamp == "" || p.entry.tiny {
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
