package store

import (
	"context"
	"strings"

	"github.com/redis/go-redis/v9"
)

// fieldMark, which no name or id can be, marks a hash as whole. One that was evicted and written again lacks it.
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

func (s *Store) listedNames(ctx context.Context) (names map[string]Kind, whole bool, err error) {
	var (
		begun  *redis.IntCmd
		listed *redis.MapStringStringCmd
	)
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		begun, listed = p.Exists(ctx, s.keys.meta(), s.keys.metaCopy()), p.HGetAll(ctx, s.keys.names())
	})
	names = make(map[string]Kind, len(listed.Val()))
	for name, kind := range listed.Val() {
		names[name] = Kind(kind)
	}
	_, whole = names[fieldMark]
	delete(names, fieldMark)
	return names, whole || begun.Val() == 0, err
}

func (s *Store) scanNames(ctx context.Context, names map[string]Kind) error {
	return s.redis.ScanKeys(ctx, s.keys.glob("{catalog}:name:"), func(keys []string) error {
		kinds := make([]*redis.StringCmd, len(keys))
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for i, key := range keys {
				kinds[i] = p.HGet(ctx, key, fieldKind)
			}
		})
		for i, key := range keys {
			if kinds[i].Val() != "" {
				names[strings.TrimPrefix(key, s.keys.record(""))] = Kind(kinds[i].Val())
			}
		}
		return err
	})
}

// scanSets adds the names of which only sets or indexes are left.
func (s *Store) scanSets(ctx context.Context, names map[string]Kind) error {
	return s.redis.ScanKeys(ctx, s.keys.glob("{"), func(keys []string) error {
		for _, key := range keys {
			parsed := s.ParseKey(key)
			if parsed.Role != Data && parsed.Role != Index || names[parsed.Name] != "" {
				continue
			}
			parts := []string{string(parsed.Part)}
			if parsed.Role == Index {
				var err error
				if parts, err = s.redis.HKeys(ctx, key).Result(); err != nil {
					return s.redis.Explain(err)
				}
			}
			for _, part := range parts {
				if kind := Part(part).kind(); kind != "" {
					names[parsed.Name] = kind
				}
			}
		}
		return nil
	})
}
