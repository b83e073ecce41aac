package main

import (
	"context"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"runtime"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"rollcall/service"
	"rollcall/service/period"
)

// active is an event that a random quarter of the users do each day, which no encoding can shrink. It has had no upkeep,
// since how much of it a stored union would stand for depends on the date.
var active = &dataset{name: "active", population: recent, write: writeActive}

func writeActive(ctx context.Context, s *site) error { return s.writeQuarters(ctx, "active") }

func (s *site) writeQuarters(ctx context.Context, event string) error {
	return s.writeEvent(ctx, event, func(day period.Day) []byte { return s.quarter(event, day) })
}

// writeEvent writes each day in both forms.
func (s *site) writeEvent(ctx context.Context, event string, bitsOf func(period.Day) []byte) error {
	if err := s.storeEvent(ctx, event, bitsOf); err != nil {
		return err
	}
	return s.writePlainDays(ctx, event, bitsOf)
}

func (s *site) storeEvent(ctx context.Context, event string, bitsOf func(period.Day) []byte) error {
	const daysInBatch = 8
	return inParallel(ctx, s.Days.Len(), daysInBatch, func(ctx context.Context, from, to int) error {
		return s.load(ctx, func(batch *service.Batch) error {
			for day := s.Days.From + period.Day(from); day < s.Days.From+period.Day(to); day++ {
				if err := batch.AddBitmap(event, day, bitsOf(day)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (s *site) writePlainDays(ctx context.Context, event string, bitsOf func(period.Day) []byte) error {
	return inParallel(ctx, s.Days.Len(), 1, func(ctx context.Context, i, _ int) error {
		day := s.Days.From + period.Day(i)
		return s.plain.Set(ctx, dayKey(event, day), bitsOf(day), 0).Err()
	})
}

// inParallel shares the numbers below total among a few workers, step at a time.
func inParallel(ctx context.Context, total, step int, work func(ctx context.Context, from, to int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for from := 0; from < total; from += step {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(ctx, from, min(from+step, total))
		})
	}
	return group.Wait()
}

// quarter returns a random quarter of the users as a bitmap, in the order of SETBIT.
func (p population) quarter(event string, day period.Day) []byte {
	random := rand.NewPCG(uint64(day), xxhash.Sum64String(event))
	return p.inBoth(random, random)
}

// regulars is quarter, but always drawn from the same random half of the users. So no encoding can shrink a union of days either.
func (p population) regulars(event string, day period.Day) []byte {
	return p.inBoth(rand.NewPCG(uint64(day), xxhash.Sum64String(event)), rand.NewPCG(0, 0))
}

// inBoth is the users whose bit is set in the draws of two sources.
func (p population) inBoth(one, other *rand.PCG) []byte {
	length := p.plainBytes()
	bits := make([]byte, 0, length+8)
	for len(bits) < length {
		bits = binary.LittleEndian.AppendUint64(bits, one.Uint64()&other.Uint64())
	}
	bits[length-1] &= 0xFF << (8*length - p.Users)
	return bits[:length]
}

// activeOn lists the users of a day of active, in order.
func (p population) activeOn(day period.Day) []uint32 {
	users := make([]uint32, 0, p.Users/3)
	for i, eight := range p.quarter("active", day) {
		for rest := bits.Reverse8(eight); rest != 0; rest &= rest - 1 {
			users = append(users, uint32(8*i+bits.TrailingZeros8(rest)))
		}
	}
	return users
}

func (p population) plainBytes() int { return (p.Users + 7) / 8 }

func setBit(bits []byte, n int) { bits[n/8] |= 0x80 >> (n % 8) }

// draw is a random number below limit that depends only on n and the salt (SplitMix64).
func draw(n, salt, limit int) int {
	x := (uint64(n) + uint64(salt)<<36 + 1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return int((x ^ x>>31) % uint64(limit))
}

// readDays is a warm-up: it caches every day of some events, and makes no union or
// intersection that a timed question asks for.
func readDays(events ...string) func(population) []question {
	return func(p population) (questions []question) {
		for _, event := range events {
			questions = append(questions, ask(service.StickinessRequest{Query: event, Scope: p.scope()}))
		}
		return questions
	}
}
