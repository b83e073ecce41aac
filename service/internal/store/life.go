package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/message"
)

// life tells a name from an earlier one that was deleted. The record and each of the name's
// indexes carry it, and a script writes only to an index of its writer's life. So a writer
// that was overtaken by a deletion is stopped in the data's own slot, however late it comes.
//
// It is a random stamp, and after a dot another one that changes whenever days are deleted.
// A name that an older Rollcall created has neither.
type life string

// fieldLife is in a record and in its indexes.
const fieldLife = "life"

// sameName reports whether two lives differ at most by deleted days.
func (l life) sameName(other life) bool { return l.name() == other.name() }

func (l life) name() string {
	name, _, _ := strings.Cut(string(l), ".")
	return name
}

// afterDeletingDays returns the life that a name has after a deletion of days.
func (l life) afterDeletingDays() life { return life(l.name() + "." + newStamp()) }

// continues reports whether a record, which may be nil, is still that of the name which had life l: the name has not
// been deleted since.
func (r *Record) continues(l life) bool { return r != nil && !r.Deleting && r.life.sameName(l) }

var errOvertaken = errors.New("deleted during the write")

func errDeleted(name string) error { return fault.New(fault.Conflict, "%w", overtakenError{name}) }

// DeletedMeanwhile reports whether a write failed because its name, or a day of it, was deleted meanwhile.
func DeletedMeanwhile(err error) bool { return errors.Is(err, errOvertaken) }

// overtakenError is errOvertaken, worded for one name.
type overtakenError struct{ name string }

func (e overtakenError) Words() message.Message {
	return message.New("%q, or a day of it, was deleted during the write, which did not finish; repeat the write to store it anew", e.name)
}

func (e overtakenError) Error() string { return e.Words().String() }

func (overtakenError) Unwrap() error { return errOvertaken }

// place is the index of a name in a segment.
type place struct {
	segment Segment
	name    string
}

// openScript creates an index.
//
// KEYS: the index. ARGV: the life. Reply: "done", or nothing if the index is of another life.
var openScript = conn.NewScript(`
if redis.call('EXISTS', KEYS[1]) == 0 then
	redis.call('HSET', KEYS[1], 'lost', '0')
	if ARGV[1] ~= '' then redis.call('HSET', KEYS[1], 'life', ARGV[1]) end
end
return (redis.call('HGET', KEYS[1], 'life') or '') == ARGV[1] and {'done'} or {}
`)

// adoptScript gives an index the life of its record, and notes the time if the index had vanished.
//
// KEYS: the index. ARGV: the life that it was seen to have, the new one, now. Reply: nothing.
var adoptScript = conn.NewScript(`
if (redis.call('HGET', KEYS[1], 'life') or '') ~= ARGV[1] then return {} end
redis.call('HSETNX', KEYS[1], 'lost', ARGV[3])
if ARGV[2] == '' then redis.call('HDEL', KEYS[1], 'life') else redis.call('HSET', KEYS[1], 'life', ARGV[2]) end
return {}
`)

// removeOldSetsScript removes sets of a life that has ended, and the index with the last of them.
//
// KEYS: the index, then the data keys. ARGV: that life, then the part of each key. Reply: nothing.
var removeOldSetsScript = conn.NewScript(`
if (redis.call('HGET', KEYS[1], 'life') or '') ~= ARGV[1] then return {} end
for i = 2, #KEYS do
	redis.call('DEL', KEYS[i])
	redis.call('HDEL', KEYS[1], ARGV[i])
end
local own = redis.call('HEXISTS', KEYS[1], 'life') + redis.call('HEXISTS', KEYS[1], 'lost')
if redis.call('HLEN', KEYS[1]) == own then redis.call('DEL', KEYS[1]) end
return {}
`)

// reclaim is for a writer that met an index of another life than its own, or none. It returns
// the name's record, or nil if the writer's name has been deleted. Otherwise the index is brought
// into line with the record, or discarded if it was left by an earlier name. The writer tries again.
func (s *Store) reclaim(ctx context.Context, at place, writer life) (*Record, error) {
	ctx = conn.OnMaster(ctx)
	// The index is read first. If the writer's name is alive afterwards, the index was not its successor's.
	index, err := s.readHash(ctx, s.indexKey(at.segment, at.name))
	if err != nil {
		return nil, err
	}
	records, err := s.Lookup(ctx, at.name)
	if err != nil {
		return nil, err
	}
	record, held := records[0], life(index[fieldLife])
	switch {
	case !record.continues(writer):
		return nil, nil
	// The indexes of a record that was lost hold what a check can list again.
	case record.HasSegment(at.segment) || len(index) > 0 && (record.LostAt != 0 || held.sameName(record.life)):
		return record, s.redis.Run(ctx, &conn.Call{
			Script: adoptScript, Keys: []string{s.indexKey(at.segment, at.name)}, Args: []any{string(held), string(record.life), s.now()},
		})
	}
	return record, s.removeOldIndex(ctx, at, held, index)
}

// removeOldIndex removes an index, with its sets, if it is still of a life that has ended.
func (s *Store) removeOldIndex(ctx context.Context, at place, ended life, index hash) error {
	fields := slices.Collect(maps.Keys(index))
	for batch := range slices.Chunk(fields, keysPerCommand) {
		call := &conn.Call{Script: removeOldSetsScript, Keys: []string{s.indexKey(at.segment, at.name)}, Args: []any{string(ended)}}
		for _, field := range batch {
			if part := partOf(field); part != "" {
				call.Keys, call.Args = append(call.Keys, s.dataKey(at.segment, at.name, part)), append(call.Args, field)
			}
		}
		if err := s.redis.Run(ctx, call); err != nil {
			return err
		}
	}
	return nil
}

// openIndexes creates the indexes of the segments that drafts are about to list, and reports
// whether all are ready. An index exists before its segment is listed, so that one which is
// listed and absent is known to be lost.
func (s *Store) openIndexes(ctx context.Context, drafts []*draft) (ready bool, err error) {
	var (
		calls  []*conn.Call
		places []place
		lives  []life
	)
	for _, d := range drafts {
		for _, segment := range d.newSegments {
			calls = append(calls, &conn.Call{Script: openScript, Keys: []string{s.indexKey(segment, d.Name)}, Args: []any{string(d.record.life)}})
			places, lives = append(places, place{segment, d.Name}), append(lives, d.record.life)
		}
	}
	if err := s.redis.Run(ctx, calls...); err != nil {
		return false, err
	}
	ready = true
	for i, call := range calls {
		if len(call.Reply) == 0 {
			ready = false
			if _, err := s.reclaim(ctx, places[i], lives[i]); err != nil {
				return false, err
			}
		}
	}
	return ready, nil
}

// abandon removes the indexes that a draft opened, if its name was deleted before it could list them.
func (s *Store) abandon(ctx context.Context, d *draft) error {
	if len(d.newSegments) == 0 {
		return nil
	}
	records, err := s.Lookup(ctx, d.Name)
	if err != nil || records[0].continues(d.record.life) {
		return err
	}
	for _, segment := range d.newSegments {
		index, err := s.readHash(ctx, s.indexKey(segment, d.Name))
		if err == nil {
			err = s.removeOldIndex(ctx, place{segment, d.Name}, d.record.life, index)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reclaimed remembers the records that reclaim gave within one round of scripts.
type reclaimed map[place]*Record

// renew lets a write that an index turned away go on under the name's present life. It fails with
// errOvertaken if one of the sets has been deleted. adds says that the write is more than a removal.
func (s *Store) renew(ctx context.Context, known reclaimed, segment Segment, set *Set, adds bool) error {
	at := place{segment, set.Name}
	record, seen := known[at]
	if !seen {
		var err error
		if record, err = s.reclaim(ctx, at, set.life); err != nil {
			return err
		}
		known[at] = record
	}
	if !record.continues(set.life) || !record.HasSegment(segment) {
		return errDeleted(set.Name)
	}
	if term := record.termOf(set.Part); record.life != set.life && (term.Has(Deleted) || adds && !term.follows(set.Term)) {
		return errDeleted(set.Name)
	}
	set.life = record.life
	return nil
}

// follows reports whether a term is still the one that a writer declared, and not a new one begun after a deletion of
// its day.
func (t Term) follows(declared Term) bool {
	const hours = WithHours | WithoutHours
	loads := strings.Fields(t.Loads)
	return t.Created == declared.Created && declared.Marks&hours&^t.Marks == 0 &&
		!slices.ContainsFunc(strings.Fields(declared.Loads), func(load string) bool { return !slices.Contains(loads, load) })
}

func (s *Store) readHash(ctx context.Context, key string) (hash, error) {
	var read *redis.MapStringStringCmd
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) { read = p.HGetAll(ctx, key) })
	return read.Val(), err
}
