package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/keyspace"
)

// Lookup returns the record of each name, or nil where there is none. Those of a question may be shared, so it must not change them.
func (s *Store) Lookup(ctx context.Context, names ...string) ([]*Record, error) {
	if len(names) == 0 {
		return nil, nil
	}
	r, records := s.recollect(ctx), make([]*Record, len(names))
	var (
		unread []string
		places []int
	)
	for i, name := range names {
		if item, found := r.find(ofRecord, place{inCatalog, name}); found {
			records[i] = item.record
			r.seen.note(name, item.record.version)
		} else if name != fieldMark { // its value in the list is a count, not a kind
			unread, places = append(unread, name), append(places, i)
		}
	}
	if unread == nil {
		return records, nil
	}
	return records, inParts(ctx, len(unread), func(ctx context.Context, from, to int) error {
		return s.readRecords(ctx, r, unread[from:to], func(i int, record *Record) { records[places[from+i]] = record })
	})
}

func (s *Store) readRecords(ctx context.Context, r recollection, names []string, take func(int, *Record)) error {
	var listed *redis.SliceCmd
	reads := make([]*redis.MapStringStringCmd, len(names))
	// The list is read first. A name that it has and that then has no record has lost its record, and is not just being
	// created.
	reading, err := r.read(func() error {
		return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			listed = p.HMGet(ctx, keyspace.Names.Key(s.prefix), names...)
			for i, name := range names {
				reads[i] = p.HGetAll(ctx, keyspace.Record.Key(s.prefix, name))
			}
		})
	})
	if err != nil {
		return err
	}
	for i, kind := range texts(listed) {
		name, fields := strings.Clone(names[i]), hash(reads[i].Val())
		r.seen.note(name, versionOf(fields[fieldLife], fields[fieldVersion]))
		record := fields.record(name, Kind(kind), s.now())
		if take(i, record); fields[fieldKind] != "" {
			r.keep(ofRecord, place{inCatalog, name}, memoItem{read: reading, bytes: dayBytes*cap(record.Days) + len(record.Query), record: record})
		}
	}
	return nil
}

// Catalog returns every record, All among them, sorted by name.
func (s *Store) Catalog(ctx context.Context) ([]*Record, error) {
	return s.records(ctx, func(Kind) bool { return true })
}

func (s *Store) records(ctx context.Context, wanted func(Kind) bool) ([]*Record, error) {
	names, err := s.Names(ctx)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(names, func(_ string, kind Kind) bool { return !wanted(kind) })
	records, err := s.Lookup(ctx, slices.Sorted(maps.Keys(names))...)
	return slices.DeleteFunc(records, func(r *Record) bool { return r == nil }), err
}
