package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"rollcall/internal/redisproc"
	"rollcall/service"
	"rollcall/service/period"
)

// kvrocksArgs are the settings of docs/operating.md, but for the sync of each write, which Redis does not do here either.
var kvrocksArgs = []string{"--rocksdb.block_cache_size", "64", "--rocksdb.wal_ttl_seconds", "0", "--rocksdb.wal_size_limit_mb", "0"}

// kvrocks does the same to a store in Redis and to one in Kvrocks, each by loopback TCP.
var kvrocks = measurement{name: "kvrocks", take: func(ctx context.Context, b *bench) error {
	if b.kvrocks == "" {
		b.preamble += "**The rows of Kvrocks are left out.** Put `kvrocks` on PATH, or name it with -kvrocks.\n"
		return nil
	}
	redis, err := b.costsOf(ctx, redisproc.Options{Program: b.program, TCP: true})
	if err != nil {
		return fmt.Errorf("on Redis: %w", err)
	}
	rocks, err := b.costsOf(ctx, redisproc.Options{Program: b.kvrocks, Args: kvrocksArgs})
	if err == nil {
		err = agree(redis.numbers, rocks.numbers)
	}
	if err != nil {
		return fmt.Errorf("on Kvrocks: %w", err)
	}
	addBytes := func(what string, theirs, ours int64) {
		b.add(kvrocksTable, verdict{}, what, inBytes(theirs), inBytes(ours), figure(float64(ours)/float64(theirs)))
	}
	addTimes := func(what string, theirs, ours times) {
		b.add(kvrocksTable, verdict{}, what, theirs.String(), ours.String(), figure(ours.over(theirs)))
	}
	addBytes("disk, after `SAVE` or `COMPACT`", redis.disk, rocks.disk)
	if redis.resident > 0 {
		addBytes("the server's resident memory at the end", redis.resident, rocks.resident)
	}
	addTimes("loading the days", times{redis.load}, times{rocks.load})
	for _, state := range []state{cold, warm} {
		addTimes(state.label(retention.work), redis.questions[state], rocks.questions[state])
	}
	for i, w := range liveWrites {
		theirs, ours := redis.rates[i], rocks.rates[i]
		b.add(kvrocksTable, verdict{}, fmt.Sprintf("live events a second, %s to a call", comma(w.batch)), figure(theirs), figure(ours), figure(ours/theirs))
	}
	return nil
}}

// costs is what one server took.
type costs struct {
	// resident is 0 where there is no /proc.
	disk, resident int64
	load           time.Duration
	questions      map[state]times
	// rates has one for each of liveWrites.
	rates []float64
	// numbers is how many of each kind of write were a user's first of the day, and then every answer.
	numbers []int64
}

func (b *bench) costsOf(ctx context.Context, server redisproc.Options) (*costs, error) {
	s, err := b.startAs(ctx, recent(b.size), server)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	c, began, onDisk := &costs{questions: map[state]times{}}, time.Now(), redisproc.IsKvrocks(server.Program)
	if err := s.storeEvent(ctx, "active", func(day period.Day) []byte { return s.quarter("active", day) }); err != nil {
		return nil, err
	}
	c.load = time.Since(began)
	for _, w := range liveWrites {
		rate, firsts, err := w.run(ctx, s)
		if err != nil {
			return nil, err
		}
		c.rates, c.numbers = append(c.rates, rate), append(c.numbers, firsts)
	}
	if c.disk, err = s.disk(ctx, onDisk); err != nil {
		return nil, err
	}
	for range b.runs {
		for _, state := range []state{cold, warm} {
			t := retention.trial(s.population, state)
			t.Unannounced = onDisk
			got, err := b.spawn(ctx, s, "kvrocks-"+string(state), t)
			if err != nil {
				return nil, err
			}
			c.questions[state], c.numbers = append(c.questions[state], got.Answers[0].Took), append(c.numbers, got.Answers[0].Numbers...)
		}
	}
	info := s.plain.InfoMap(ctx, "server")
	c.resident = memoryOf(info.Item("Server", "process_id"), "VmRSS:")
	return c, info.Err()
}

// liveWrite is some calls that record random users on the last day, whose sets are dense.
type liveWrite struct{ calls, batch int }

var liveWrites = []liveWrite{{calls: 4000, batch: 1}, {calls: 40, batch: 1000}}

// run returns the events a second, and how many were a user's first of the day.
func (w liveWrite) run(ctx context.Context, s *site) (rate float64, firsts int64, err error) {
	const writers = 8
	calls := min(w.calls, max(1, s.Users/100/w.batch))
	var first atomic.Int64
	err = s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		var group errgroup.Group
		group.SetLimit(writers)
		began := time.Now()
		for call := range calls {
			group.Go(func() error {
				events := make([]service.Event, w.batch)
				for i := range events {
					user := draw(call*w.batch+i, w.batch, s.Users)
					events[i] = service.Event{Event: "active", User: service.UserID(strconv.Itoa(user)), Time: s.Days.To.String()}
				}
				wasFirst, err := svc.Record(ctx, events...)
				for _, was := range wasFirst {
					if was {
						first.Add(1)
					}
				}
				return err
			})
		}
		err := group.Wait()
		rate = float64(calls*w.batch) / time.Since(began).Seconds()
		return err
	})
	return rate, first.Load(), err
}

// disk has the server write its data in the smallest form, and adds up its files.
func (s *site) disk(ctx context.Context, onDisk bool) (bytes int64, err error) {
	if onDisk {
		err = s.compact(ctx)
	} else {
		err = s.plain.Save(ctx).Err()
	}
	if err != nil {
		return 0, err
	}
	settings, err := s.plain.ConfigGet(ctx, "dir").Result()
	if err != nil {
		return 0, err
	}
	err = filepath.WalkDir(settings["dir"], func(path string, _ fs.DirEntry, err error) error {
		if file, gone := os.Stat(path); gone == nil {
			bytes += file.Size()
		}
		return err
	})
	return bytes, err
}

func (s *site) compact(ctx context.Context) error {
	if err := s.plain.Do(ctx, "compact").Err(); err != nil {
		return err
	}
	for tick := time.Tick(50 * time.Millisecond); ; <-tick {
		if info := s.plain.InfoMap(ctx, "rocksdb"); info.Err() != nil || info.Item("RocksDB", "is_compacting") == "no" {
			return info.Err()
		}
	}
}
