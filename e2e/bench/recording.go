package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"rollcall/service"
)

// recording is 1,000 random users a second, one to a call, on the last day of an event.
type recording struct {
	Event string
	Of    population
}

type recorded struct {
	User  int
	First bool
	// Before says that it was acknowledged before the questions were asked.
	Before bool
	// Took runs from when the call was due, so a stall counts against every call that it delays.
	Took time.Duration
}

// leadIn is how many users are due before the work begins: enough to touch nearly every segment.
func (r *recording) leadIn() int { return min(1000, 20+r.Of.Users/100_000) }

func (r *recording) event(user int) service.Event {
	return service.Event{Event: r.Event, User: service.UserID(strconv.Itoa(user)), Time: r.Of.Days.To.String()}
}

// around records from some time before work begins until it ends.
func (r *recording) around(ctx context.Context, svc *service.Service, work func() error) ([]recorded, error) {
	var (
		calls    sync.WaitGroup
		lock     sync.Mutex
		done     []recorded
		failure  error
		working  bool
		underWay = make(chan struct{})
		finished = make(chan struct{})
		// Without a bound, a backlog of calls would take the processor from the work for ever.
		inFlight = make(chan struct{}, 32)
	)
	call := func(due time.Time) {
		user := rand.IntN(r.Of.Users)
		first, err := svc.Record(ctx, r.event(user))
		took := time.Since(due)
		lock.Lock()
		defer lock.Unlock()
		if failure == nil {
			failure = err
		}
		if done = append(done, recorded{user, err == nil && first[0], !working, took}); len(done) == r.leadIn() {
			close(underWay)
		}
	}
	calls.Go(func() {
		for due := time.Now(); ; due = due.Add(time.Millisecond) {
			select {
			case <-finished:
				return
			case <-time.After(time.Until(due)):
				inFlight <- struct{}{}
				calls.Go(func() {
					call(due)
					<-inFlight
				})
			}
		}
	})
	<-underWay
	lock.Lock()
	working = true
	lock.Unlock()
	err := work()
	close(finished)
	calls.Wait()
	return done, errors.Join(err, failure)
}
