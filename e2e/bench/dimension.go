package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
)

// dimension gives each user one of its values at random.
type dimension struct {
	name   string
	values []string
}

var (
	city   = dimension{"city", numbered("c%03d", 300)}
	gender = dimension{"gender", []string{"f", "m"}}
)

func numbered(format string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(format, i)
	}
	return names
}

func (d dimension) of(user int) int { return draw(user, len(d.values), len(d.values)) }

func (d dimension) key(dataset string, value int) string {
	return dataset + ":" + d.name + ":" + d.values[value]
}

// usersInStep is whole segments, so that no two workers write the same one.
const usersInStep = 2_000_000

func (d dimension) store(ctx context.Context, s *site) error {
	return inParallel(ctx, s.Users, usersInStep, func(ctx context.Context, from, to int) error {
		return s.load(ctx, func(batch *service.Batch) error {
			for user := from; user < to; user++ {
				if err := batch.SetValue(d.name, strconv.Itoa(user), d.values[d.of(user)]); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// writeKeys writes a plain bitmap for each of the first n values.
func (d dimension) writeKeys(ctx context.Context, s *site, dataset string, n int) error {
	for value := range n { // allocated whole, since a key that grows takes more
		if err := s.plain.SetBit(ctx, d.key(dataset, value), int64(s.Users-1), 0).Err(); err != nil {
			return err
		}
	}
	return inParallel(ctx, s.Users, usersInStep, func(ctx context.Context, from, to int) error {
		length := (to - from + 7) / 8
		bitmaps := slices.Collect(slices.Chunk(make([]byte, n*length), length))
		for user := from; user < to; user++ {
			if value := d.of(user); value < n {
				setBit(bitmaps[value], user-from)
			}
		}
		pipeline := s.plain.Pipeline()
		for value, bits := range bitmaps {
			pipeline.Do(ctx, "SETRANGE", d.key(dataset, value), from/8, bits)
		}
		_, err := pipeline.Exec(ctx)
		return err
	})
}

// dataset is the dimension in the store, with a plain key for its first value.
func (d dimension) dataset() *dataset {
	return &dataset{name: d.name, on: active, stored: []string{d.name}, write: func(ctx context.Context, s *site) error {
		if err := d.store(ctx, s); err != nil {
			return err
		}
		return d.writeKeys(ctx, s, d.name, 1)
	}}
}

var (
	cities, genders = city.dataset(), gender.dataset()
	cityKeys        = &dataset{name: "city-keys", on: active, write: func(ctx context.Context, s *site) error {
		return city.writeKeys(ctx, s, "city-keys", len(city.values))
	}}
)

func activeIn(p population, cityValue, genderValue int) question {
	query := fmt.Sprintf("active and city = %s and gender = %s", city.values[cityValue], gender.values[genderValue])
	return ask(service.CountRequest{Query: query, Scope: p.lastDay()})
}

var audience = &race{
	name: "audience", work: "active and city and gender", needs: []*dataset{cities, genders},
	baseline: chained("`BITOP AND` of three keys", func(c *chain, p population) {
		c.count(c.bitop("AND", "audience", dayKey("active", p.Days.To), city.key(city.name, 0), gender.key(gender.name, 0)))
	}),
	question: func(p population) question { return activeIn(p, 0, 0) },
	states:   []state{cold, ready},
}

var audienceAgain = &race{
	name: "audience-again", work: "active and city and gender, once that city has been asked for", needs: audience.needs,
	baseline: audience.baseline, question: audience.question, states: []state{warm},
	warmUp: func(p population) []question { return []question{activeIn(p, 1, 0), activeIn(p, 0, 1)} },
}

var breakdown = &race{
	name: "breakdown", work: "breakdown by 300 cities", needs: []*dataset{cities, cityKeys}, states: []state{cold, ready},
	baseline: &recipe{"a key and a `BITOP` per city", func(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
		var c chain
		for value := range city.values {
			c.count(c.bitop("AND", "row", dayKey("active", p.Days.To), city.key(cityKeys.name, value)))
		}
		counts, err := c.send(ctx, plain)
		return slices.DeleteFunc(counts, func(n int64) bool { return n == 0 }), err
	}},
	question: func(p population) question {
		return ask(service.BreakdownRequest{Query: "active", By: []string{city.name}, Scope: p.lastDay()})
	},
}
