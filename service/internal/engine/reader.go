package engine

import (
	"context"

	"rollcall/service/internal/store"
)

// reader gives the engine segments of sets. The store is one, and Outside the other.
type reader interface {
	Survey(ctx context.Context, reads []*store.Read) error
	Fetch(ctx context.Context, reads []*store.Read) error
	Probe(ctx context.Context, reads []*store.Read, position uint32) error
}

// Outside reads the sets of the records that are marked Outside: attached keys.
// They have no index, so a count costs a pass over the bits.
type Outside interface {
	reader
	// Countable reports whether Survey can tally a set.
	Countable(set store.Set) bool
}

// sorted is reads, by who serves them.
type sorted struct{ stored, outside []*store.Read }

func (s *sorted) add(of *nameInputs, read *store.Read) {
	if of.record.Outside {
		s.outside = append(s.outside, read)
	} else {
		s.stored = append(s.stored, read)
	}
}

// send gives each reader its reads, and notes the harm that they found.
func (w *worker) send(ctx context.Context, reads sorted, step func(reader, context.Context, []*store.Read) error) error {
	for from, batch := range map[reader][]*store.Read{w.store: reads.stored, w.prog.outside: reads.outside} {
		if len(batch) == 0 {
			continue
		}
		if err := step(from, ctx, batch); err != nil {
			return err
		}
		for _, read := range batch {
			w.noteHarm(read)
		}
	}
	return nil
}
