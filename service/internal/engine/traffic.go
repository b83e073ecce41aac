package engine

import (
	"context"
	"sync"
)

// traffic knows what is in flight, and so who must give way. Writes and small plans never do.
// The workers of heavy plans share a few turns, and background plans wait for every question.
type traffic struct {
	processors int
	turns      line

	mu                sync.Mutex
	urgent, questions int
	// quiet is closed when the last question ends. It is nil while there is none.
	quiet chan struct{}
}

func newTraffic(processors int) *traffic {
	t := &traffic{processors: processors}
	t.add(load{})
	return t
}

// mostTurns is more than the processors, since a worker waits for Redis part of the time.
func (t *traffic) mostTurns() int { return t.processors + 1 }

// load is what one piece of work adds to the traffic.
type load struct{ urgent, questions int }

var (
	urgent   = load{urgent: 1}
	question = load{questions: 1}
)

// begin counts some work as in flight until end is called.
func (t *traffic) begin(l load) (end func()) {
	t.add(l)
	return func() { t.add(load{-l.urgent, -l.questions}) }
}

func (t *traffic) add(l load) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.urgent, t.questions = t.urgent+l.urgent, t.questions+l.questions
	turns := t.mostTurns()
	if t.urgent > 0 {
		turns = max(1, t.processors-1)
	}
	t.turns.setLimit(int64(turns))
	switch {
	case t.questions > 0 && t.quiet == nil:
		t.quiet = make(chan struct{})
	case t.questions == 0 && t.quiet != nil:
		close(t.quiet)
		t.quiet = nil
	}
}

// awaitQuiet waits until no question is in flight.
func (t *traffic) awaitQuiet(ctx context.Context) error {
	for {
		t.mu.Lock()
		quiet := t.quiet
		t.mu.Unlock()
		if quiet == nil {
			return ctx.Err()
		}
		select {
		case <-quiet:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Writing says that a live write is in flight until end is called. Heavy plans leave it a processor.
func (e *Engine) Writing() (end func()) { return e.traffic.begin(urgent) }

type backgroundKey struct{}

// Background marks work that nobody waits for. Its plans have one worker, which pauses while any
// other plan is in flight. They take no place in a queue, so they are never refused and delay no question.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func inBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// ask counts a question as in flight until end is called, unless it is asked in the background.
func (t *traffic) ask(ctx context.Context) (end func()) {
	if inBackground(ctx) {
		return func() {}
	}
	return t.begin(question)
}

// AwaitQuiet returns once no question is in flight. It lets other work than plans give way to them.
func (e *Engine) AwaitQuiet(ctx context.Context) error { return e.traffic.awaitQuiet(ctx) }
