package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// keysPerCommand keeps one deletion from holding Redis up.
const keysPerCommand = 500

// withDeleteLock runs work under the lock on deleting from a name. Without it, a second deletion that lagged behind the first
// would remove what has been written since.
func (s *Store) withDeleteLock(ctx context.Context, name string, work func(context.Context) error) error {
	return s.redis.AwaitLock(conn.OnMaster(ctx), s.LockKey(fmt.Sprintf("delete-%.8x", sha256.Sum256([]byte(name)))), work)
}

// withLockedRecord runs work under the lock on deleting, with the name's record as it is then. It does nothing if the name is gone.
func (s *Store) withLockedRecord(ctx context.Context, name string, work func(context.Context, *Record) error) error {
	return s.withDeleteLock(ctx, name, func(ctx context.Context) error {
		records, err := s.Lookup(ctx, name)
		if err != nil || records[0] == nil {
			return err
		}
		return work(ctx, records[0])
	})
}

func errDeleting(name string) error {
	return fault.New(fault.Conflict, "%q is being deleted; try again, or finish deleting it if that was stopped", name)
}

// beginDeleteScript begins the deletion of a name, also of one whose record was lost.
//
// KEYS: record, names. ARGV: name, the version that it must have or "" for any. Reply: nothing.
var beginDeleteScript = conn.NewScript(conn.EvenIfFull + `
local record = redis.call('HMGET', KEYS[1], 'life', 'version')
if ARGV[2] ~= '' and ARGV[2] ~= (record[1] or '') .. '/' .. (record[2] or '') then return {} end
if redis.call('EXISTS', KEYS[1]) + redis.call('HEXISTS', KEYS[2], ARGV[1]) > 0 then
	redis.call('HSET', KEYS[1], 'deleting', '1')
	redis.call('HINCRBY', KEYS[1], 'version', 1)
end
return {}
`)

// unlistScript ends the deletion of a name.
//
// KEYS: names, then the name's keys in the catalog. ARGV: name. Reply: nothing.
var unlistScript = conn.NewScript(`
redis.call('HDEL', KEYS[1], ARGV[1])` + countRemovalLua + `
redis.call('DEL', unpack(KEYS, 2))
return {}
`)

// Delete removes a name with all its data.
func (s *Store) Delete(ctx context.Context, name string) error {
	if err := s.BeginDelete(ctx, name); err != nil {
		return err
	}
	return s.FinishDelete(ctx, name)
}

// DeleteUnchanged is Delete, unless the record has changed since it was read.
func (s *Store) DeleteUnchanged(ctx context.Context, record *Record) error {
	if err := s.beginDelete(ctx, record.Name, record.version); err != nil {
		return err
	}
	return s.FinishDelete(ctx, record.Name)
}

// BeginDelete marks a name as being deleted, which refuses writes to it.
func (s *Store) BeginDelete(ctx context.Context, name string) error {
	return s.beginDelete(ctx, name, "")
}

func (s *Store) beginDelete(ctx context.Context, name, version string) error {
	return s.redis.Run(ctx, &conn.Call{Script: beginDeleteScript, Keys: []string{keyspace.Record.Key(s.prefix, name), keyspace.Names.Key(s.prefix)}, Args: []any{name, version}})
}

// FinishDelete removes a name that is being deleted. The record goes last, so the name reads as missing until all has gone.
func (s *Store) FinishDelete(ctx context.Context, name string) error {
	return s.withLockedRecord(ctx, name, func(ctx context.Context, record *Record) error {
		if !record.Deleting {
			return nil
		}
		sets := slices.Concat(append(record.Sets(period.Calendar()), record.unions(func(Day) bool { return true }))...)
		for _, segment := range record.Segments {
			err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
				// The index goes first, since no script writes a set without it.
				for kind := range deletedAt(keyspace.DeletedFirst) {
					p.Unlink(ctx, kind.SegmentKey(s.prefix, uint32(segment), name))
				}
				for batch := range slices.Chunk(sets, keysPerCommand) {
					p.Unlink(ctx, s.dataKeys(segment, batch)...)
				}
			})
			if err != nil {
				return err
			}
		}
		if record.Kind == Event {
			if err := s.forgetFields(ctx, name); err != nil {
				return err
			}
		}
		unlist := &conn.Call{Script: unlistScript, Keys: []string{keyspace.Names.Key(s.prefix)}, Args: []any{name}}
		for kind := range deletedAt(keyspace.DeletedLast) {
			unlist.Keys = append(unlist.Keys, kind.Key(s.prefix, name))
		}
		return s.redis.Run(ctx, unlist)
	})
}

// deletedAt yields the kinds of key that one step of a deletion removes.
func deletedAt(step keyspace.Deletion) iter.Seq[*keyspace.Kind] {
	return keyspace.Where(func(kind *keyspace.Kind) bool { return kind.Deletion == step })
}

// DeleteDays removes days of an event. The catalog says so first, so that at no step do they read as zero.
func (s *Store) DeleteDays(ctx context.Context, event *Record, days period.Range) error {
	return s.withDeleteLock(ctx, event.Name, func(ctx context.Context) error {
		record, err := s.revise(ctx, event.Name, func(r *Record) (*Record, error) {
			next := *r
			next.Days = slices.Clone(r.Days)
			deleted := next.Within(days)
			if slices.ContainsFunc(deleted, func(day Day) bool { return !day.Has(Deleted) }) {
				next.life = r.life.afterDeletingDays()
			}
			for i := range deleted {
				deleted[i].Marks |= Deleted
			}
			if r.Through != nil && days.Contains(*r.Through) && days.From > period.Calendar().From {
				next.Through = new(days.From - 1)
			}
			return &next, nil
		})
		if err != nil {
			return err
		}
		if record == nil {
			return errDeleting(event.Name)
		}
		return s.clearDays(ctx, record, days.Contains)
	})
}

// clearScript turns away the writers that know nothing of a deletion of days, and removes those days.
//
// KEYS: the index, then the data keys. ARGV: the record's life, then the part of each key. Reply: nothing.
var clearScript = conn.NewScript(conn.EvenIfFull + tinyLua + `
if ARGV[1] ~= '' and redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], 'life', ARGV[1]) end
for i = 2, #KEYS do
	redis.call('DEL', KEYS[i])
	dropEntry(KEYS[1], ARGV[i])
end
return {}
`)

// clearDays removes the data of the wanted days among those that a record marks as deleted. The caller holds the lock on
// deleting.
func (s *Store) clearDays(ctx context.Context, record *Record, wanted func(period.Day) bool) error {
	cleared := func(day Day) bool { return day.Has(Deleted) && wanted(day.Day) }
	sets := record.unions(cleared) // first, since a stopped deletion is known by the days that are left
	for _, day := range record.Days {
		if cleared(day) {
			sets = append(sets, record.Sets(period.Daily.Of(day.Day))[0]...)
		}
	}
	if err := s.dropCombinations(ctx, record); err != nil {
		return err
	}
	for _, segment := range record.Segments {
		var calls []*conn.Call
		for batch := range slices.Chunk(sets, keysPerCommand) {
			call := &conn.Call{
				Script: clearScript,
				Keys:   append([]string{s.indexKey(segment, record.Name)}, s.dataKeys(segment, batch)...),
				Args:   []any{string(record.life)},
			}
			for _, set := range batch {
				call.Args = append(call.Args, string(set.Part))
			}
			calls = append(calls, call)
		}
		if err := s.redis.Run(ctx, calls...); err != nil {
			return err
		}
	}
	return nil
}

// finishDeleteDays removes what a stopped deletion of days has left, or waits for one that is running.
func (s *Store) finishDeleteDays(ctx context.Context, name string) error {
	return s.withLockedRecord(ctx, name, func(ctx context.Context, record *Record) error {
		return s.clearDays(ctx, record, period.Calendar().Contains)
	})
}
