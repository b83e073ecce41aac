package store

import "context"

// SetHourly switches counting by the hour for a declared event.
func (s *Store) SetHourly(ctx context.Context, name string, on bool) error {
	return s.redis.Explain(s.redis.HSet(ctx, s.keys.record(name), fieldHourly, on).Err())
}
