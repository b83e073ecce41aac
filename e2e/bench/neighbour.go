package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

// worstWait sends the baseline a command at a time. In a pipeline Redis would run
// hundreds without serving anyone else, and anything would beat that.
var worstWait = measurement{"worst-wait", []*dataset{active}, func(ctx context.Context, b *bench) error {
	s := b.sites[active]
	ping := func() (int64, error) {
		began := time.Now()
		err := s.plain.Ping(ctx).Err()
		return int64(time.Since(began)), err
	}
	var cells chain
	cells.pairs(dayKeys("active", s.Days))
	var theirs times
	ours, err := b.repeat(func(int) (time.Duration, error) {
		var want []int64
		wait, err := highest(ping, func() (err error) {
			want, err = cells.sendBy(ctx, s.plain, 1)
			return err
		})
		if err != nil {
			return 0, err
		}
		theirs = append(theirs, time.Duration(wait))
		wait, err = highest(ping, func() error { return b.allGive(ctx, s, "worst-wait", retention.trial(s.population, cold), want) })
		return time.Duration(wait), err
	})
	if err == nil {
		b.addSpeed("worst-wait", "another client's worst wait during the cold table", "its worst wait during `BITOP`s sent one at a time", theirs, ours)
	}
	return errors.Join(err, s.deleteKeys(ctx, temporary("*")))
}}

var memoryGrowth = measurement{"memory-growth", []*dataset{active}, func(ctx context.Context, b *bench) error {
	s := b.sites[active]
	want, err := s.baseline(ctx, cellByCell, s.population, 0)
	if err != nil {
		return err
	}
	t := trial{State: cold}
	for i := range 10 {
		// Each filter lets everyone through, but keeps the tables from being computed as one.
		request := retentionRequest(s.population)
		request.Where = fmt.Sprintf("id in 0..%d", s.Users+i)
		t.Ask = append(t.Ask, ask(request))
	}
	before, err := s.settledMemory(ctx)
	if err != nil {
		return err
	}
	peak, err := highest(func() (int64, error) { return s.usedMemory(ctx) },
		func() error { return b.allGive(ctx, s, "memory-growth", t, want.Numbers) })
	if err == nil {
		b.addMemory("memory-growth", "growth during ten retention tables at once", inBytes(10*int64(s.plainBytes())), "", peak-before)
	}
	return err
}}

// allGive spawns a trial whose questions all have the same answer.
func (b *bench) allGive(ctx context.Context, s *site, name string, t trial, want []int64) error {
	got, err := b.spawn(ctx, s, name, t)
	for _, a := range got.Answers {
		err = errors.Join(err, agree(want, a.Numbers))
	}
	return err
}

// highest takes a sample every millisecond for as long as work runs.
func highest(sample func() (int64, error), work func() error) (most int64, err error) {
	var group errgroup.Group
	finished := make(chan struct{})
	group.Go(func() error {
		for {
			n, err := sample()
			if err != nil {
				return err
			}
			most = max(most, n)
			select {
			case <-finished:
				return nil
			case <-time.After(time.Millisecond):
			}
		}
	})
	err = work()
	close(finished)
	err = errors.Join(err, group.Wait())
	return most, err
}
