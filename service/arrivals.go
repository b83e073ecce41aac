package service

import (
	"context"

	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
)

// AnonymousPrefix begins the id of a user who has not logged in. Only such a user can be merged into another.
const AnonymousPrefix = store.AnonymousPrefix

// Arrival is what one message of an SDK, or one row of a feed, says of a user.
type Arrival = write.Arrival

// DimensionValue is a user's value of one dimension, in an Arrival.
type DimensionValue = write.DimensionValue

// Refusal says why one arrival was not taken.
type Refusal = write.Refusal

// Ticket tells an occurrence from every other of its Stream, so that it is added to the totals once.
type Ticket = store.Ticket

// Stream is a source that may give its occurrences again.
type Stream = store.Stream

// Take writes any number of arrivals. A bad one is refused alone, and the others are written. After an error any of them may
// have been written, and those with tickets can safely be given again.
func (s *Service) Take(ctx context.Context, arrivals []Arrival) ([]Refusal, error) {
	defer s.writes.Engine.Writing()()
	return s.writes.Take(ctx, arrivals)
}
