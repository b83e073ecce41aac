package store

import (
	"context"
	"errors"
)

// Retract deletes the names that Declare has created for some intents, all of which are New. It leaves alone one that
// someone else has created.
func (s *Store) Retract(ctx context.Context, intents ...*Intent) error {
	var failures []error
	for _, intent := range intents {
		records, err := s.Lookup(ctx, intent.Name)
		if err == nil && intent.life != "" && records[0].continues(intent.life) {
			err = s.DeleteUnchanged(ctx, records[0])
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
