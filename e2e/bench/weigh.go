package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"rollcall/service"
)

// primer is an event that is written and deleted, to leave its users in all.
const primer = "primer"

// weigh returns what the set of all users takes, which a store pays for once, and then what write adds.
func (s *site) weigh(ctx context.Context, prime func(*service.Batch) error, write func() error) (all, added int64, err error) {
	var used []int64
	for _, step := range []func() error{
		func() error { return nil },
		func() error {
			return errors.Join(s.load(ctx, prime), s.drop(ctx, &dataset{name: primer, stored: []string{primer}}))
		},
		write,
	} {
		if err := step(); err != nil {
			return 0, 0, err
		}
		// Redis 8 counts Lua's scripts and uncollected garbage in used_memory.
		if err := s.plain.Do(ctx, "SCRIPT", "FLUSH", "SYNC").Err(); err != nil {
			return 0, 0, err
		}
		n, err := s.settledMemory(ctx)
		if err != nil {
			return 0, 0, err
		}
		used = append(used, n)
	}
	return used[1] - used[0], used[2] - used[1], nil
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
