package engine

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
)

const (
	// workingBytes is shared by the heavy plans that run at once. Each takes at least a quarter of it.
	workingBytes = 160 << 20
	// MaxWaiting is the most heavy plans, not counting identical ones, that wait for their turn.
	MaxWaiting = 64
	// lightPlan is the most segments of sets that a plan reads without waiting for a turn.
	lightPlan = 200
)

// queue lets a few heavy plans run at a time.
type queue struct {
	room *semaphore.Weighted

	mu      sync.Mutex
	waiting int
	// next has the flights that have not begun, and last the newest of each plan.
	next, last map[digest]*flight
}

// flight is one run of a plan, for all who asked before it began. One who asks later
// may have written since, so they take the next, which finds unchanged segments' counts cached.
type flight struct {
	done   chan struct{}
	answer *Answer
	err    error
}

func newQueue() *queue {
	return &queue{room: semaphore.NewWeighted(workingBytes), next: map[digest]*flight{}, last: map[digest]*flight{}}
}

func (prog *program) weight(workers int) int64 {
	return min(workingBytes, max(workingBytes/4, int64(workers*len(prog.inputs)*bitmap.PlainBytes)))
}

// run calls work in its turn, unless another caller does for the same key.
func (q *queue) run(ctx context.Context, key digest, weight int64, work func() (*Answer, error)) (*Answer, error) {
	for {
		f, before, mine, err := q.board(key)
		if err != nil {
			return nil, err
		}
		if mine {
			f.answer, f.err = q.fly(ctx, key, f, before, weight, work)
			close(f.done)
			return f.answer, f.err
		}
		if err := f.wait(ctx); err != nil {
			return nil, err
		}
		if !errors.Is(f.err, context.Canceled) && !errors.Is(f.err, context.DeadlineExceeded) { // else its own caller left
			return f.answer, f.err
		}
	}
}

func (f *flight) wait(ctx context.Context) error {
	if f == nil {
		return nil
	}
	select {
	case <-f.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *queue) board(key digest) (f, before *flight, mine bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if f = q.next[key]; f != nil {
		return f, nil, false, nil
	}
	if q.waiting >= MaxWaiting {
		return nil, nil, false, fault.New(fault.Throttled, "%d heavy questions are already waiting for their turn; ask again shortly", MaxWaiting)
	}
	f, before = &flight{done: make(chan struct{})}, q.last[key]
	q.next[key], q.last[key], q.waiting = f, f, q.waiting+1
	return f, before, true, nil
}

func (q *queue) fly(ctx context.Context, key digest, f, before *flight, weight int64, work func() (*Answer, error)) (*Answer, error) {
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.last[key] == f {
			delete(q.last, key)
		}
	}()
	err := before.wait(ctx)
	if err == nil {
		err = q.room.Acquire(ctx, weight)
	}
	q.mu.Lock()
	delete(q.next, key)
	q.waiting--
	q.mu.Unlock()
	if err != nil {
		return nil, err
	}
	defer q.room.Release(weight)
	return work()
}
