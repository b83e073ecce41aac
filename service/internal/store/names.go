package store

import (
	"context"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/keyspace"
)

// fieldMark is a field that says that its hash is whole: one that was evicted and written again lacks it. No name or id
// is empty.
const fieldMark = ""

// Names returns the kind of every name, All among them. If their list has been
// lost, it scans for their records, until Check has mended it.
func (s *Store) Names(ctx context.Context) (map[string]Kind, error) {
	names, whole, err := s.listedNames(ctx)
	if err != nil || whole {
		return names, err
	}
	return names, s.scanNames(ctx, names)
}

func (s *Store) sortedNames(ctx context.Context) ([]string, error) {
	names, err := s.Names(ctx)
	return slices.Sorted(maps.Keys(names)), err
}

func (s *Store) listedNames(ctx context.Context) (names map[string]Kind, whole bool, err error) {
	var (
		begun  *redis.IntCmd
		listed *redis.MapStringStringCmd
	)
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		begun, listed = p.Exists(ctx, keyspace.Meta.Key(s.prefix), keyspace.MetaCopy.Key(s.prefix)), p.HGetAll(ctx, keyspace.Names.Key(s.prefix))
	})
	names = make(map[string]Kind, len(listed.Val()))
	for name, kind := range listed.Val() {
		names[name] = Kind(kind)
	}
	_, whole = names[fieldMark]
	delete(names, fieldMark)
	return names, whole || begun.Val() == 0, err
}

// scanNames adds the names that have a record.
func (s *Store) scanNames(ctx context.Context, names map[string]Kind) error {
	return s.scanKind(ctx, keyspace.Record, func(keys []scannedKey) error {
		kinds := make([]*redis.StringCmd, len(keys))
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for i, key := range keys {
				kinds[i] = p.HGet(ctx, key.text, fieldKind)
			}
		})
		for i, key := range keys {
			if kinds[i].Val() != "" {
				names[key.Name] = Kind(kinds[i].Val())
			}
		}
		return err
	})
}

// isSetOrIndex picks the kinds of key that a check finds by a scan.
func isSetOrIndex(kind *keyspace.Kind) bool {
	return kind.Check == keyspace.CheckedAsSet || kind.Check == keyspace.CheckedAsUnion || kind.Check == keyspace.CheckedAsIndex
}

// scanSets adds the names of which only sets or indexes are left. Their parts tell their kind.
func (s *Store) scanSets(ctx context.Context, names map[string]Kind) error {
	return s.scanKinds(ctx, isSetOrIndex, func(keys []scannedKey) error {
		for _, key := range keys {
			if names[key.Name] != "" {
				continue
			}
			parts := []string{key.Part}
			if key.Kind.Check == keyspace.CheckedAsIndex {
				var err error
				if parts, err = s.redis.HKeys(ctx, key.text).Result(); err != nil {
					return s.redis.Explain(err)
				}
			}
			for _, part := range parts {
				if row := keyspace.OfPart(string(partOf(part))); row != nil {
					names[key.Name] = Kind(row.Owner)
				}
			}
		}
		return nil
	})
}
