package store

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// Audits returns what KeepAudits last wrote, if anything.
func (s *Store) Audits(ctx context.Context) ([]byte, error) {
	history, err := s.redis.Get(ctx, s.keys.audits()).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return history, s.redis.Explain(err)
}

// KeepAudits replaces the history of memory audits.
func (s *Store) KeepAudits(ctx context.Context, history []byte) error {
	return s.redis.Explain(s.redis.Set(ctx, s.keys.audits(), history, 0).Err())
}
