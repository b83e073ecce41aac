package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// A question reads the catalog first and the sets later. Each change to the days, segments, values or
// terms of a record counts up its version, by which the question learns whether what it planned from still held.

// fieldVersion counts from 1 again when a name is created anew, so a version is made of the life and this count.
const fieldVersion = "version"

func versionOf(life, count string) string { return life + "/" + count }

// versions is the versions of some names, as a pipeline reads them.
type versions map[string]*redis.SliceCmd

func (s *Store) readVersion(ctx context.Context, p redis.Pipeliner, into versions, name string) {
	if into[name] == nil {
		into[name] = p.HMGet(ctx, keyspace.Record.Key(s.prefix, name), fieldLife, fieldVersion)
	}
}

func (v versions) of(name string) string {
	fields := texts(v[name])
	return versionOf(fields[0], fields[1])
}

// Seen is the version that each name had when it was first looked up.
type Seen struct {
	mutex    sync.Mutex
	versions map[string]string
	// reads counts the times that the question has read Redis itself. moment is its last, which came after momentAfter of them.
	reads, momentAfter int
	moment             conn.Moment
}

type seenKey struct{}

// Track returns a context under which Lookup notes what it sees.
func Track(ctx context.Context) (context.Context, *Seen) {
	seen := &Seen{versions: map[string]string{}}
	return context.WithValue(ctx, seenKey{}, seen), seen
}

// seenIn is nil outside a question.
func seenIn(ctx context.Context) *Seen {
	seen, _ := ctx.Value(seenKey{}).(*Seen)
	return seen
}

func (seen *Seen) note(name, version string) {
	if seen == nil {
		return
	}
	seen.mutex.Lock()
	defer seen.mutex.Unlock()
	if _, noted := seen.versions[name]; !noted {
		seen.versions[strings.Clone(name)] = version
	}
}

// CheckAgain has the rest of a question include every write that has been acknowledged by now.
func CheckAgain(ctx context.Context) { seenIn(ctx).noteRead() }

func (seen *Seen) noteRead() {
	if seen != nil {
		seen.mutex.Lock()
		defer seen.mutex.Unlock()
		seen.reads++
	}
}

// Outdated reports whether a record has been created, changed or deleted since it was seen.
func (s *Store) Outdated(ctx context.Context, seen *Seen) (bool, error) {
	seen.noteRead() // for a moment that is now
	return s.outdated(ctx, seen)
}

// OutdatedMeanwhile is Outdated for the end of a question, which need not know of changes after its last read.
func (s *Store) OutdatedMeanwhile(ctx context.Context, seen *Seen) (bool, error) {
	if seen.reads == 0 { // all that it used is of one moment
		return false, nil
	}
	return s.outdated(ctx, seen)
}

func (s *Store) outdated(ctx context.Context, seen *Seen) (bool, error) {
	r := s.recollect(context.WithValue(ctx, seenKey{}, seen))
	var unsure []string
	for name, version := range seen.versions {
		if r.versionOf(name) != version {
			unsure = append(unsure, name)
		}
	}
	var outdated atomic.Bool
	err := inParts(ctx, len(unsure), func(ctx context.Context, from, to int) error {
		current := versions{}
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for _, name := range unsure[from:to] {
				s.readVersion(ctx, p, current, name)
			}
		})
		if err == nil && slices.ContainsFunc(unsure[from:to], func(name string) bool { return current.of(name) != seen.versions[name] }) {
			outdated.Store(true)
		}
		return err
	})
	return outdated.Load(), err
}

// markOvertaken marks as Overtaken the sets that have been deleted, or that an import has begun on, since they were
// taken from their records. current is the versions as they were after the sets were read.
func (s *Store) markOvertaken(ctx context.Context, current versions, reads []*Read) error {
	changed := map[string]*Record{}
	for _, read := range reads {
		if set := read.Sets[0]; current.of(set.Name) != set.version {
			changed[set.Name] = nil
		}
	}
	if len(changed) == 0 {
		return nil
	}
	seenIn(ctx).noteRead() // so that the records are no older than the versions
	names := slices.Collect(maps.Keys(changed))
	records, err := s.Lookup(ctx, names...)
	if err != nil {
		return err
	}
	for i, name := range names {
		changed[name] = records[i]
	}
	for _, read := range reads {
		record, outdated := changed[read.Sets[0].Name]
		for i := 0; outdated && i < len(read.Sets); i++ {
			if read.Sets[i].overtakenBy(record) {
				read.Entries[i].Harm = max(read.Entries[i].Harm, Overtaken)
			}
		}
	}
	return nil
}

// overtakenBy reports whether a later record, which may be nil, casts doubt on what was read of a set.
func (s Set) overtakenBy(later *Record) bool {
	if !later.continues(s.life) {
		return true
	}
	// After a deletion of days, one of them may have been begun again within the same second.
	if later.life != s.life || later.termOf(s.Part).Created != s.Term.Created {
		return true
	}
	day, _ := s.Part.day()
	return later.imports > s.imports && (later.imports > s.imports+1 || later.Kind != Event || later.imported.Contains(day))
}

// The fields of a record by which a question learns of an import that began, and perhaps ended, while it ran.
const (
	fieldImports  = "imports"
	fieldImported = "imported"
)

// importScript counts an import.
//
// KEYS: record. ARGV: its first and last day, as numbers with a colon between. Reply: nothing.
var importScript = conn.NewScript(`
if redis.call('HEXISTS', KEYS[1], 'kind') == 0 then return {} end
redis.call('HINCRBY', KEYS[1], 'imports', 1)
redis.call('HSET', KEYS[1], 'imported', ARGV[1])
redis.call('HINCRBY', KEYS[1], 'version', 1)
return {}
`)

// countImports comes between the declaring of imports and their first write.
func (s *Store) countImports(ctx context.Context, intents []*Intent) error {
	var calls []*conn.Call
	for _, intent := range intents {
		if intent.Stage != LoadBegins {
			continue
		}
		var days period.Range
		if all := slices.Collect(maps.Keys(intent.Days)); len(all) > 0 {
			days = period.Range{From: slices.Min(all), To: slices.Max(all)}
		}
		calls = append(calls, &conn.Call{Script: importScript, Keys: []string{keyspace.Record.Key(s.prefix, intent.Name)}, Args: []any{fmt.Sprintf("%d:%d", int(days.From), int(days.To))}})
	}
	return s.redis.Run(ctx, calls...)
}
