package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
)

const (
	// lightPlan is the most segments of sets that a plan reads without waiting in any queue.
	lightPlan = 200
	// smallPlan is the highest cost of a plan that passes the heavy ones: a count with a few filters, in 100 segments.
	smallPlan = 15_000
	// smallTime is how long such a plan has precedence. One that takes longer was not in the cache.
	smallTime = 50 * time.Millisecond
	// heavyBytes is shared by the heavy plans that run at once, and smallBytes by the small ones.
	heavyBytes, mostHeavy = 160 << 20, 4
	smallBytes, mostSmall = 40 << 20, 8
	// MaxWaiting is the most plans, not counting identical ones, that wait in one queue.
	MaxWaiting = 64
	// patience is how many times its own cost a plan lets cheaper ones pass, for each plan in the queue.
	patience = 4
)

// queue lets a few plans run at a time, the cheapest first.
type queue struct {
	room line
	// least and most bound the room that a plan takes.
	least, most int64

	mu      sync.Mutex
	waiting int
	// clock is the cost that each flight would have been served by now, had all been served alike. A
	// flight's rank counts from the clock at its arrival, so newcomers cannot pass it for ever.
	clock, flights int64
	// next has the flights that have not begun, and last the newest of each plan.
	next, last map[digest]*flight
}

// demand is what a plan needs: steps on one segment of a set, and working memory.
type demand struct{ cost, bytes int64 }

// busyTable is how many more bitmaps than one the totals of a busy day take, as a guess before their indexes are read.
const busyTable = 4

func (prog *program) demand(workers int) demand {
	segments := int64(len(prog.segments))
	return demand{segments * int64(prog.folds+len(prog.instructions)), int64(workers) * int64(prog.Size().Inputs+busyTable*prog.tables) * bitmap.PlainBytes}
}

// flight is one run of a plan, for all who asked before it began. One who asks later
// may have written since, so they take the next, which finds unchanged segments' counts cached.
type flight struct {
	done chan struct{}
	// joined says that someone has asked after the first caller.
	joined bool
	answer *Answer
	err    error
}

func newQueue(bytes, plans int64) *queue {
	return &queue{room: line{limit: bytes}, least: bytes / plans, most: bytes, next: map[digest]*flight{}, last: map[digest]*flight{}}
}

// run calls work in its turn, unless another caller does for the same key. A lower rank should be served sooner.
func (q *queue) run(ctx context.Context, key digest, needs demand, work func(rank int64) (*Answer, error)) (*Answer, error) {
	for {
		f, before, mine, err := q.board(key)
		if err != nil {
			return nil, err
		}
		if mine {
			f.answer, f.err = q.fly(ctx, key, f, before, needs, work)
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
		f.joined = true
		return f, nil, false, nil
	}
	if q.waiting >= MaxWaiting {
		return nil, nil, false, fault.New(fault.Throttled, "%d heavy questions are already waiting for their turn; ask again shortly", MaxWaiting)
	}
	f, before = &flight{done: make(chan struct{})}, q.last[key]
	q.next[key], q.last[key], q.waiting = f, f, q.waiting+1
	return f, before, true, nil
}

// rank is that of a plan that arrives now.
func (q *queue) rank(needs demand) int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.clock + patience*needs.cost
}

// served notes that a plan from outside the queue has taken turns under a rank of it, so that such plans cannot pass a flight for ever either.
func (q *queue) served(needs demand) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.clock += needs.cost/(q.flights+1) + 1
}

func (q *queue) fly(ctx context.Context, key digest, f, before *flight, needs demand, work func(rank int64) (*Answer, error)) (*Answer, error) {
	rank, weight := q.rank(needs), min(q.most, max(q.least, needs.bytes))
	q.mu.Lock()
	q.flights++
	q.mu.Unlock()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.clock += needs.cost/q.flights + 1
		q.flights--
		if q.last[key] == f {
			delete(q.last, key)
		}
	}()
	err := before.wait(ctx)
	if err == nil {
		err = q.room.acquire(ctx, rank, weight)
	}
	q.mu.Lock()
	delete(q.next, key)
	q.waiting--
	if f.joined { // what the store has kept must hold for their writes too
		store.CheckAgain(ctx)
	}
	q.mu.Unlock()
	if err != nil {
		return nil, err
	}
	defer q.room.release(weight)
	return work(rank)
}
