package main

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
	"rollcall/service/period"
)

// regular is the user who never misses a day.
const regular = 4321

var (
	userStreakPlain  = userStreak("plain", func(p population, day period.Day) []byte { return p.quarter("signin", day) })
	userStreakPacked = userStreak("packed", func(p population, day period.Day) []byte {
		bits := make([]byte, p.plainBytes())
		for i := range p.Users / 100 {
			setBit(bits, draw(i, int(day), p.Users))
		}
		return bits
	})
)

// userStreak writes only the user's own segment, since neither side reads another.
// Warm is a process that has answered for someone else, as a sign-in screen's has.
func userStreak(form string, bitsOf func(population, period.Day) []byte) *race {
	calendar := func(user int) question {
		return question{Calendar: &service.CalendarRequest{Event: "signin", User: strconv.Itoa(user)}}
	}
	data := &dataset{
		name:       form + " days",
		population: func(s size) population { return recent(size{min(s.Users, 8*segmentBytes), s.yearDays()}) },
		write: func(ctx context.Context, s *site) error {
			return s.writeEvent(ctx, "signin", func(day period.Day) []byte {
				bits := bitsOf(s.population, day)
				setBit(bits, regular)
				return bits
			})
		},
	}
	return &race{
		name: "user-streak-" + form, work: "one user's streak of a year on " + form + " days", needs: []*dataset{data}, states: []state{cold, warm},
		baseline: &recipe{"a `GETBIT` per day, one after another", streakByGetBit},
		question: func(population) question { return calendar(regular) },
		warmUp:   func(population) []question { return []question{calendar(regular + 1)} },
	}
}

func streakByGetBit(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
	var streak int64
	for day := p.Days.To; day >= p.Days.From; day-- {
		bit, err := plain.GetBit(ctx, dayKey("signin", day), regular).Result()
		if err != nil || bit == 0 {
			return []int64{streak}, err
		}
		streak++
	}
	return []int64{streak}, nil
}
