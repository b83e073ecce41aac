package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// stint is how long a worker computes before it gives way. Go itself would leave it 10 ms.
const stint = 500 * time.Microsecond

// priority is what the workers of one plan give way to.
type priority struct {
	background bool
	// rank is their place in the line for turns. While it is 0 they need none.
	rank atomic.Int64
}

func ranked(rank int64) *priority {
	p := &priority{}
	p.rank.Store(rank)
	return p
}

// hurry makes a plan urgent until end is called. If that takes longer than the limit, it goes on as a heavy one.
func (t *traffic) hurry(limit time.Duration, rank func() int64) (p *priority, end func()) {
	p = &priority{}
	calm := sync.OnceFunc(t.begin(urgent))
	overdue := time.AfterFunc(limit, func() {
		p.rank.Store(rank())
		calm()
	})
	return p, func() {
		overdue.Stop()
		calm()
	}
}

// pace is how one worker gives way to other work. It travels in the worker's context.
type pace struct {
	*priority
	traffic *traffic
	hasTurn bool
	// since is when its stint began.
	since time.Time
}

type paceKey struct{}

func (t *traffic) newPace(of *priority) *pace {
	return &pace{priority: of, traffic: t, since: time.Now()}
}

func (p *pace) in(ctx context.Context) context.Context { return context.WithValue(ctx, paceKey{}, p) }

// paceIn returns nil for a context that is not a worker's.
func paceIn(ctx context.Context) *pace {
	p, _ := ctx.Value(paceKey{}).(*pace)
	return p
}

// proceed waits until the worker may go on.
func (p *pace) proceed(ctx context.Context) (err error) {
	switch rank := p.rank.Load(); {
	case p.background:
		return p.traffic.awaitQuiet(ctx)
	case rank > 0 && (!p.hasTurn || p.traffic.turns.wanted(rank)):
		p.rest()
		err = p.traffic.turns.acquire(ctx, rank, 1)
		p.hasTurn = err == nil
	}
	return err
}

// giveWay is called between two pieces of computing. At the end of a stint it lets other work run.
func (p *pace) giveWay(ctx context.Context) error {
	if err := ctx.Err(); err != nil || p == nil || time.Since(p.since) < stint {
		return err
	}
	yield()
	err := p.proceed(ctx)
	p.since = time.Now()
	return err
}

// rest hands on the worker's turn, if it has one.
func (p *pace) rest() {
	if p.hasTurn {
		p.hasTurn = false
		p.traffic.turns.release(1)
	}
}
