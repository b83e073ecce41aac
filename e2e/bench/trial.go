package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"sync"

	"golang.org/x/sync/errgroup"

	"rollcall/internal/heap"
	"rollcall/service"
)

// trial is one timing of Rollcall. Each has a process of its own, which has
// never seen the questions.
type trial struct {
	Store
	State state
	// Unannounced expects a server that does not announce its changes.
	Unannounced bool
	// Upkeep runs from the start until the last answer, as it does in serve.
	Upkeep bool
	// WarmUp is asked first, one by one. Then all of Ask are asked at once, and timed.
	WarmUp, Ask []question
	// Traffic goes on from the end of the warm-up until the last answer.
	Traffic *traffic
	// URL, Profile and Clock are set by spawn.
	URL, Profile string
	Clock        clock
}

// Store is how a trial opens its store. The zero value has the defaults.
type Store struct {
	Prefix    string
	CacheSize int64
}

type outcome struct {
	Answers []answer
	Served  served
	// Peak is the most memory that the process held, in bytes.
	Peak int64
}

type trialKey struct {
	spec string
	run  int
}

// try spawns a trial, unless another row has had the same one in this run. name is that of its profile.
func (b *bench) try(ctx context.Context, s *site, name string, run int, t trial) (outcome, error) {
	spec, err := json.Marshal(t)
	if err != nil {
		return outcome{}, err
	}
	key := trialKey{string(spec), run}
	if got, done := s.trials[key]; done {
		return got, nil
	}
	got, err := b.spawn(ctx, s, name, t)
	if err == nil {
		s.trials[key] = got
	}
	return got, err
}

func (b *bench) spawn(ctx context.Context, s *site, name string, t trial) (got outcome, err error) {
	if t.URL, t.Clock = s.server.URL(), s.clock; b.profiles != "" {
		t.Profile = filepath.Join(b.profiles, name+".pprof")
	}
	spec, err := json.Marshal(t)
	if err != nil {
		return got, err
	}
	cmd, err := child(ctx, trialRole)
	if err != nil {
		return got, err
	}
	cmd.Stdin = bytes.NewReader(spec)
	output, err := outputOf(cmd)
	if err != nil {
		return got, err
	}
	err = json.Unmarshal(output, &got)
	return got, err
}

// serveTrial is the other end of spawn.
func serveTrial(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	var t trial
	if err := json.NewDecoder(in).Decode(&t); err != nil {
		return err
	}
	svc, err := service.Open(ctx, service.Config{Redis: t.URL, Timezone: "UTC", Prefix: t.Prefix, CacheSize: t.CacheSize, Now: t.Clock.now})
	if err != nil {
		return err
	}
	defer svc.Close()
	go heap.Fit(ctx, int64(svc.CacheUse().Limit)) // as serve does
	if t.State != cold && !t.Unannounced && !svc.Watch(ctx) {
		return errors.New("the server does not announce its changes, so this would not be serve's usual speed")
	}
	if t.Upkeep {
		stop := startUpkeep(ctx, svc)
		defer func() { err = errors.Join(err, stop()) }()
	}
	if t.State == ready {
		if err := svc.GetReady(ctx); err != nil {
			return fmt.Errorf("getting ready: %w", err)
		}
	}
	for _, q := range t.WarmUp {
		if _, err := q.put(ctx, svc); err != nil {
			return fmt.Errorf("warming up: %w", err)
		}
	}
	got := outcome{Answers: make([]answer, len(t.Ask))}
	askAll := func() error {
		return profiled(t.Profile, func() error {
			var group errgroup.Group
			for i, q := range t.Ask {
				group.Go(func() (err error) {
					got.Answers[i], err = q.put(ctx, svc)
					return err
				})
			}
			return group.Wait()
		})
	}
	if t.Traffic != nil {
		got.Served, err = t.Traffic.around(ctx, svc, askAll)
	} else {
		err = askAll()
	}
	if err != nil {
		return err
	}
	got.Peak = peakMemory()
	return json.NewEncoder(out).Encode(got)
}

// startUpkeep returns what ends it, and tells of the first job that failed. That waits for
// the jobs to give up their locks, or the next trial would leave them to this one.
func startUpkeep(ctx context.Context, svc *service.Service) (stop func() error) {
	ctx, cancel := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		svc.Upkeep(ctx, func(job string, err error) { cancel(fmt.Errorf("upkeep: %s: %w", job, err)) })
	})
	return func() error {
		failure := context.Cause(ctx)
		cancel(nil)
		running.Wait()
		return failure
	}
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
