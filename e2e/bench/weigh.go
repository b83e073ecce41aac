package main

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"rollcall/service"
)

// primer is an event that is written and deleted, to leave its users in all.
const primer = "primer"

// prime puts the users that gather adds to primer into all.
func (s *site) prime(ctx context.Context, gather func(*service.Batch) error) error {
	return errors.Join(s.load(ctx, gather), s.drop(ctx, &dataset{name: primer, stored: []string{primer}}))
}

// everyone adds all the users to primer.
func (p population) everyone(batch *service.Batch) error {
	return batch.AddBitmap(primer, p.Days.To, bytes.Repeat([]byte{0xFF}, p.Users/8))
}

// weigh returns what the set of all users takes, which a store pays for once, and then what write adds.
func (s *site) weigh(ctx context.Context, gather func(*service.Batch) error, write func() error) (all, added int64, err error) {
	steps, err := s.weighSteps(ctx, func() error { return s.prime(ctx, gather) }, write)
	if err != nil {
		return 0, 0, err
	}
	return steps[0], steps[1], nil
}

// weighSteps returns what each step adds to used_memory.
func (s *site) weighSteps(ctx context.Context, steps ...func() error) (added []int64, err error) {
	before, err := s.weight(ctx)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
		after, err := s.weight(ctx)
		if err != nil {
			return nil, err
		}
		added, before = append(added, after-before), after
	}
	return added, nil
}

// weight is used_memory without Lua's scripts and uncollected garbage, which Redis 8 counts.
func (s *site) weight(ctx context.Context) (int64, error) {
	if err := s.plain.Do(ctx, "SCRIPT", "FLUSH", "SYNC").Err(); err != nil {
		return 0, err
	}
	return s.settledMemory(ctx)
}

// settledMemory is used_memory, once Redis has freed the buffers of closed connections and deleted keys.
func (s *site) settledMemory(ctx context.Context) (int64, error) {
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		clients, err := s.plain.ClientList(ctx).Result()
		if err != nil {
			return 0, err
		}
		pending, err := s.memoryInfo(ctx, "lazyfree_pending_objects")
		if err != nil {
			return 0, err
		}
		if pending == 0 && strings.Count(clients, " name=") == strings.Count(clients, " name="+plainClient+" ") {
			return s.usedMemory(ctx)
		}
	}
	return 0, errors.New("the server still has other clients, or keys to free, after a minute")
}

func (s *site) usedMemory(ctx context.Context) (int64, error) {
	return s.memoryInfo(ctx, "used_memory")
}

func (s *site) memoryInfo(ctx context.Context, field string) (int64, error) {
	info, err := s.plain.Info(ctx, "memory").Bytes()
	if err != nil {
		return 0, err
	}
	return numberAfter(info, "\n"+field+":")
}
