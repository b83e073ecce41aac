package main

import (
	"context"
	"strconv"

	"rollcall/service"
)

// footprint is one day of an event, which is weighed by used_memory.
type footprint struct {
	name, data string
	// users are ascending and distinct.
	users      func(population) []uint32
	live, idle bool
}

var (
	memoryDense     = footprint{name: "memory-dense", data: "a dense day", users: denseDay}
	memoryDenseLive = footprint{
		name: "memory-dense-live", data: "a dense day of a tenth of the users, written live", live: true,
		users: func(p population) []uint32 { return denseDay(population{p.Users / 10, p.Days}) },
	}
	memoryIdle = footprint{
		name: "memory-idle", data: "a day with 1% active, written live, once idle", live: true, idle: true,
		users: func(p population) []uint32 { return spread(p.Users/100, 0, int64(p.Users)) },
	}
	memoryFarApart = footprint{
		name: "memory-far-apart", data: "100 users with ids up to 4 billion, written live", live: true,
		users: func(population) []uint32 { return spread(100, 0, 4_000_000_000) },
	}
	memoryNineDigits = footprint{
		name: "memory-nine-digits", data: "a day of nine-digit ids, a hundredth as many as the users, written live", live: true,
		users: func(p population) []uint32 { return spread(p.Users/100, 100_000_000, 1_000_000_000) },
	}
)

func denseDay(p population) []uint32 { return p.activeOn(p.Days.To) }

// spread picks a random id from each of n equal parts of a range.
func spread(n int, from, to int64) []uint32 {
	users, width := make([]uint32, n), (to-from)/int64(n)
	for i := range users {
		users[i] = uint32(from + int64(i)*width + int64(draw(i, 0, int(width))))
	}
	return users
}

func idOf(user uint32) string { return strconv.FormatUint(uint64(user), 10) }

func (f footprint) row() measurement {
	return measurement{name: f.name, take: func(ctx context.Context, b *bench) error {
		return b.scratch(ctx, func(s *site) error {
			users := f.users(s.population)
			gather := func(event string) func(*service.Batch) error {
				return func(batch *service.Batch) error {
					for _, user := range users {
						if err := batch.AddDay(event, idOf(user), s.Days.To); err != nil {
							return err
						}
					}
					return nil
				}
			}
			all, day, err := s.weigh(ctx, gather(primer), func() error {
				if f.live {
					return s.recordDay(ctx, users, f.idle)
				}
				return s.load(ctx, gather("active"))
			})
			if err != nil {
				return err
			}
			if err := s.counts(ctx, "active", s.lastDay(), len(users)); err != nil {
				return err
			}
			b.addMemory(f.name, f.data, inBytes(int64(users[len(users)-1]/8+1)), inBytes(all), day)
			return nil
		})
	}}
}

func (s *site) recordDay(ctx context.Context, users []uint32, idle bool) error {
	day := s.Days.To.String()
	err := s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		return inParallel(ctx, len(users), service.MaxBatch, func(ctx context.Context, from, to int) error {
			events := make([]service.Event, to-from)
			for i, user := range users[from:to] {
				events[i] = service.Event{Event: "active", User: service.UserID(idOf(user)), Time: day}
			}
			_, err := svc.Record(ctx, events...)
			return err
		})
	})
	if err != nil || !idle {
		return err
	}
	return s.tidy(ctx, "")
}

var memoryDimension = measurement{name: "memory-dimension", take: func(ctx context.Context, b *bench) error {
	return b.scratch(ctx, func(s *site) error {
		all, used, err := s.weigh(ctx, s.everyone, func() error { return city.store(ctx, s) })
		if err != nil {
			return err
		}
		inFirst := 0
		for user := range s.Users {
			if city.of(user) == 0 {
				inFirst++
			}
		}
		if err := s.counts(ctx, "city = "+city.values[0], service.Scope{}, inFirst); err != nil {
			return err
		}
		b.addMemory("memory-dimension", "a dimension of 300 values", inBytes(int64(len(city.values))*int64(s.plainBytes())), inBytes(all), used)
		return nil
	})
}}

// counts checks that a query has so many users.
func (s *site) counts(ctx context.Context, query string, scope service.Scope, want int) error {
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		got, err := ask(service.CountRequest{Query: query, Scope: scope}).put(ctx, svc)
		if err != nil {
			return err
		}
		return agree([]int64{int64(want)}, got.Numbers)
	})
}
