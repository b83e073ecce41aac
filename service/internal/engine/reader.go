package engine

import (
	"context"
	"time"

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
	pace := paceIn(ctx)
	if pace == nil { // a probe, which is little more than its reads
		pace = w.traffic.newPace(&priority{background: inBackground(ctx)})
		defer w.traffic.ask(ctx)()
	}
	for from, batch := range map[reader][]*store.Read{w.store: reads.stored, w.prog.outside: reads.outside} {
		if len(batch) == 0 {
			continue
		}
		if err := pace.proceed(ctx); err != nil {
			return err
		}
		if from != reader(w.store) {
			pace.rest() // a source may be slow, or held to a rate
		}
		if err := step(from, ctx, batch); err != nil {
			return err
		}
		pace.since = time.Now() // others have run while it waited
		for _, read := range batch {
			w.noteHarm(read)
		}
	}
	return nil
}
