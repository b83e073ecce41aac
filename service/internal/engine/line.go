package engine

import (
	"context"
	"slices"
	"sync"
)

// line is a weighted semaphore that serves the lowest rank first, and equal ranks in their order of arrival.
type line struct {
	mu          sync.Mutex
	limit, used int64
	waiting     []*waiter
}

type waiter struct {
	rank, weight int64
	served       chan struct{}
}

func (l *line) acquire(ctx context.Context, rank, weight int64) error {
	w := &waiter{rank, weight, make(chan struct{})}
	l.change(func() {
		at := len(l.waiting)
		for at > 0 && l.waiting[at-1].rank > rank {
			at--
		}
		l.waiting = slices.Insert(l.waiting, at, w)
	})
	select {
	case <-w.served:
		return nil
	case <-ctx.Done():
	}
	l.change(func() {
		if at := slices.Index(l.waiting, w); at >= 0 {
			l.waiting = slices.Delete(l.waiting, at, at+1)
		} else {
			l.used -= weight
		}
	})
	return ctx.Err()
}

func (l *line) release(weight int64) { l.change(func() { l.used -= weight }) }

// setLimit takes nothing from those who have been served: see wanted.
func (l *line) setLimit(limit int64) { l.change(func() { l.limit = limit }) }

// wanted reports whether a holder of some rank should release, since too much is held or a lower rank waits.
func (l *line) wanted(rank int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used > l.limit || len(l.waiting) > 0 && l.waiting[0].rank < rank
}

// change edits the line, and then serves those for whom there is room.
func (l *line) change(edit func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit()
	for len(l.waiting) > 0 && l.used+l.waiting[0].weight <= l.limit {
		l.used += l.waiting[0].weight
		close(l.waiting[0].served)
		l.waiting = slices.Delete(l.waiting, 0, 1)
	}
}
