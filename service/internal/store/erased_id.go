package store

import (
	"context"

	"rollcall/service/internal/keyspace"
)

// WasErased reports whether an id was ever erased.
func (s *Store) WasErased(ctx context.Context, id string) (bool, error) {
	marked, err := s.redis.HExists(ctx, keyspace.Erased.Key(s.prefix), erasedField(id)).Result()
	return marked, s.redis.Explain(err)
}
