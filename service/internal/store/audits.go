package store

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/keyspace"
)

// Audits returns what KeepAudits last wrote, if anything.
func (s *Store) Audits(ctx context.Context) ([]byte, error) {
	history, err := s.redis.Get(ctx, keyspace.Audits.Key(s.prefix)).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return history, s.redis.Explain(err)
}

// KeepAudits replaces the history of memory audits.
func (s *Store) KeepAudits(ctx context.Context, history []byte) error {
	return s.redis.Explain(s.redis.Set(ctx, keyspace.Audits.Key(s.prefix), history, 0).Err())
}
