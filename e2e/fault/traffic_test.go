package fault_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

const (
	workers = 4
	// stepsPerSecond is over all workers.
	stepsPerSecond = 100
	retryPause     = 20 * time.Millisecond
	tidyInterval   = time.Second
)

// traffic is writes, questions and packing through three services, as three processes would send them.
// The only error that it puts up with is a clear one that says that Redis cannot serve.
type traffic struct {
	t       *testing.T
	url     string
	workers []*worker
	stop    func()

	writes, questions, refusals atomic.Int64
	longestWait                 atomic.Int64
	lastRefusal                 atomic.Pointer[error]
	// visits is nil until visitors are admitted.
	visits atomic.Pointer[visits]
}

func startTraffic(t *testing.T, url string, usersEach int) *traffic {
	t.Helper()
	tr, ctx := &traffic{t: t, url: url}, t.Context()
	services, tidier := []*service.Service{open(t, url), open(t, url)}, openWith(t, configAt(url, later))
	for i := range workers {
		w := &worker{
			traffic: tr, svc: services[i%len(services)], name: fmt.Sprint("worker", i),
			dice: rand.New(rand.NewPCG(1, uint64(i))), sets: map[string]map[string]bool{}, sales: map[string][]sale{},
		}
		must(t, w.begin(ctx, i, usersEach))
		tr.workers = append(tr.workers, w)
	}

	repeat := tr.begin()
	pace := rate.NewLimiter(stepsPerSecond, 1)
	for _, w := range tr.workers {
		repeat(pace, func() error {
			defer w.steps.Add(1)
			return w.step(ctx)
		})
	}
	repeat(rate.NewLimiter(rate.Every(tidyInterval), 1), func() error { return tr.insist(ctx, func() error { return tidier.Tidy(ctx) }) })
	tr.advance()
	return tr
}

// begin returns a function that has a step repeated, at some pace, until stop is called or a step fails.
func (tr *traffic) begin() func(*rate.Limiter, func() error) {
	ctx := tr.t.Context()
	going, end := context.WithCancel(ctx)
	var group sync.WaitGroup
	tr.stop = func() { end(); group.Wait() }
	tr.t.Cleanup(tr.stop)
	return func(pace *rate.Limiter, step func() error) {
		group.Go(func() {
			for pace.Wait(going) == nil {
				if err := step(); err != nil && ctx.Err() == nil {
					tr.t.Error(err)
					end()
				}
			}
		})
	}
}

// insist repeats a call for as long as Redis cannot serve it, up to two minutes.
func (tr *traffic) insist(ctx context.Context, call func() error) error {
	for start := time.Now(); ; {
		err := call()
		if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.Unavailable || time.Since(start) > 2*time.Minute {
			for wait, old := int64(time.Since(start)), tr.longestWait.Load(); wait > old && !tr.longestWait.CompareAndSwap(old, wait); {
				old = tr.longestWait.Load()
			}
			return err
		}
		tr.lastRefusal.Store(&err)
		tr.refusals.Add(1)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

func (tr *traffic) await(what string, done func() bool) {
	tr.t.Helper()
	defer func() {
		if last := tr.lastRefusal.Load(); tr.t.Failed() && last != nil {
			tr.t.Logf("the last refusal: %v", *last)
		}
	}()
	redistest.Await(tr.t, what, func() bool { return done() || tr.t.Failed() })
	if tr.t.Failed() {
		tr.t.FailNow()
	}
}

// advance waits until every worker has taken some more steps.
func (tr *traffic) advance() {
	tr.t.Helper()
	var goals []int64
	for _, w := range tr.workers {
		goals = append(goals, w.steps.Load()+10)
	}
	for i, w := range tr.workers {
		tr.await(w.name+" to go on", func() bool { return w.steps.Load() >= goals[i] })
	}
}

// awaitRefusals waits until a fault has been felt.
func (tr *traffic) awaitRefusals() {
	tr.t.Helper()
	goal := tr.refusals.Load() + workers
	tr.await("refusals", func() bool { return tr.refusals.Load() >= goal })
}

// unfelt fails if something that is no fault to Rollcall's users makes a call fail.
func (tr *traffic) unfelt(event func()) {
	tr.t.Helper()
	before := tr.refusals.Load()
	event()
	if tr.advance(); tr.refusals.Load() > before {
		tr.t.Errorf("%d calls failed, the last with: %v", tr.refusals.Load()-before, *tr.lastRefusal.Load())
	}
}

// finish ends the traffic and holds every set to the model, by its users' ids, and every sum. It returns the number of sets.
func (tr *traffic) finish() int {
	tr.t.Helper()
	tr.advance()
	tr.stop()
	model := map[string][]string{}
	for _, w := range tr.workers {
		if len(w.cart) > 0 {
			must(tr.t, w.logIn(tr.t.Context()))
		}
		must(tr.t, w.finishMerges(tr.t.Context()))
		model["all"] = append(model["all"], w.users...)
		for set, members := range w.sets {
			for user, member := range members {
				if member {
					model[set] = append(model[set], user)
				}
			}
		}
	}
	cold := open(tr.t, tr.url)
	for set, users := range model {
		wantMembers(tr.t, cold, set, users)
		wantCount(tr.t, tr.workers[0].svc, set, fmt.Sprint(len(users), " complete"))
	}
	var paid []sale
	for _, w := range tr.workers {
		paid = append(paid, w.sales["pay"]...)
		must(tr.t, compareSums(tr.t.Context(), cold, "pay", w.name, w.sales["pay"]))
		must(tr.t, compareSums(tr.t.Context(), cold, w.invoices(), "", w.sales[w.invoices()]))
	}
	must(tr.t, compareSums(tr.t.Context(), cold, "pay", "", paid))
	wantSound(tr.t, cold)
	return len(model)
}
