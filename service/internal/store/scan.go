package store

import (
	"context"
	"strings"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// scannedKey is a key that a scan found, whole and taken apart.
type scannedKey struct {
	keyspace.Key
	text string
}

// scanKinds calls visit with batches of the store's keys of the kinds that are wanted. As with SCAN, a key may come twice.
func (s *Store) scanKinds(ctx context.Context, wanted func(*keyspace.Kind) bool, visit func([]scannedKey) error) error {
	glob := keyspace.Glob(s.prefix, keyspace.Where(wanted))
	// One SCAN of Kvrocks reads on until enough keys match, and writes wait for it. So only a glob's fixed start may leave keys out.
	if s.redis.Kvrocks() && strings.HasSuffix(glob, "]*") {
		glob = conn.GlobEscape(s.prefix) + "*"
	}
	return s.redis.ScanKeys(ctx, glob, func(keys []string) error {
		found := make([]scannedKey, 0, len(keys))
		for _, key := range keys {
			if parsed := keyspace.Parse(s.prefix, key); parsed.Kind != nil && wanted(parsed.Kind) {
				found = append(found, scannedKey{parsed, key})
			}
		}
		return visit(found)
	})
}

// scanKind is scanKinds for one kind.
func (s *Store) scanKind(ctx context.Context, kind *keyspace.Kind, visit func([]scannedKey) error) error {
	return s.scanKinds(ctx, func(other *keyspace.Kind) bool { return other == kind }, visit)
}
