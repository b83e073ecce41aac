package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"time"

	"rollcall/service"
)

const (
	recordEvery = time.Millisecond
	countEvery  = 20 * time.Millisecond
)

// traffic is the small calls that go on beside a trial's questions. It records random
// users, one to a call, on the last day of an event.
type traffic struct {
	Event string
	Of    population
	// Count, if there is one, is asked again and again too. Then the trial has an idle phase.
	Count *question
}

type recorded struct {
	User  int
	First bool
}

// served is the calls of some traffic.
type served struct {
	Records []call[recorded]
	Counts  []call[[]int64]
}

// leadInRecords is enough to touch nearly every segment.
func (t *traffic) leadInRecords() int { return min(1000, 20+t.Of.Users/100_000) }

// idleCounts leaves ten calls above the 99th percentile, at the full size.
func (t *traffic) idleCounts() int { return min(1000, 2+t.Of.Users/100_000) }

func (t *traffic) event(user int) service.Event {
	return service.Event{Event: t.Event, User: service.UserID(strconv.Itoa(user)), Time: t.Of.Days.To.String()}
}

// around goes on from some time before work begins until it ends. Each phase has a call, however short it is.
func (t *traffic) around(ctx context.Context, svc *service.Service, work func() error) (got served, err error) {
	records := startStream(recordEvery, func() (recorded, error) {
		user := rand.IntN(t.Of.Users)
		first, err := svc.Record(ctx, t.event(user))
		return recorded{user, err == nil && first[0]}, err
	})
	records.await(t.leadInRecords())
	recordDuringWork := func() error {
		records.enter(busy)
		return work()
	}
	if t.Count == nil {
		err = recordDuringWork()
	} else {
		records.enter(idle)
		records.await(1)
		got.Counts, err = t.countAround(ctx, svc, recordDuringWork)
	}
	records.await(1)
	var failure error
	got.Records, failure = records.stop()
	return got, errors.Join(err, failure)
}

func (t *traffic) countAround(ctx context.Context, svc *service.Service, work func() error) ([]call[[]int64], error) {
	counts := startStream(countEvery, func() ([]int64, error) {
		got, err := t.Count.put(ctx, svc)
		return got.Numbers, err
	})
	counts.enter(idle)
	counts.await(t.idleCounts())
	counts.enter(busy)
	err := work()
	counts.await(1)
	calls, failure := counts.stop()
	return calls, errors.Join(err, failure)
}
