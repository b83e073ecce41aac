package main

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
	"rollcall/service/period"
)

// year is active over 365 days. One user in 64 joins late, or first() would find nobody after a few weeks.
//
// Which unions are stored depends on the date, so its clock is set to the day after its last.
// That is 31 December, when the month that is still open has the most days.
var year = &dataset{
	name:       "year",
	population: func(s size) population { return past(size{s.Users, s.yearDays()}) },
	write: func(ctx context.Context, s *site) error {
		s.clock = clock(time.Until((s.Days.To + 1).Start(time.UTC)))
		bitsOf := func(day period.Day) []byte {
			bits := s.regulars("active", day)
			for i := 0; i < len(bits); i += 64 {
				if joins := s.Days.To - period.Day(i/64%s.Days.Len()); day < joins {
					bits[i] = 0
				}
			}
			return bits
		}
		err := s.storeEvent(ctx, "active", bitsOf)
		if err != nil {
			return err
		}
		if s.beforeUpkeep, err = s.weight(ctx); err != nil {
			return err
		}
		if err := s.tidy(ctx, ""); err != nil {
			return err
		}
		if s.afterUpkeep, err = s.weight(ctx); err != nil {
			return err
		}
		return s.writePlainDays(ctx, "active", bitsOf)
	},
}

// memoryUpkeep is the price of the stored unions. It was weighed before the plain keys were written.
var memoryUpkeep = measurement{"memory-upkeep", []*dataset{year}, func(_ context.Context, b *bench) error {
	s := b.sites[year]
	data := fmt.Sprintf("what upkeep adds to %d dense days (`used_memory` %s → %s)", s.Days.Len(), inBytes(s.beforeUpkeep), inBytes(s.afterUpkeep))
	b.addMemory("memory-upkeep", data, "", "", s.afterUpkeep-s.beforeUpkeep)
	return nil
}}

func (s size) yearDays() int { return min(365, s.Days*365/full.Days) }

// smallCache is the default 1 GB at full size, and as small a part of the year at any other.
func smallCache(p population) Store { return Store{CacheSize: 10 * int64(p.Users)} }

// history is a question about the year, whose unions upkeep has stored.
func history(name, work string, b baseline, request func(population) service.Request) *race {
	return &race{
		name: "history-" + name, work: work + " over a year", needs: []*dataset{year}, states: []state{cold},
		baseline: b, store: smallCache, question: func(p population) question { return ask(request(p)) },
	}
}

func (p population) beforeLastDay() []string {
	return dayKeys("active", period.Range{From: p.Days.From, To: p.Days.To - 1})
}

var historyFirst = history("first", "`first(active)`",
	&recipe{"`BITOP OR` of the earlier days", func(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
		var c chain
		earlier := c.union("earlier", p.beforeLastDay())
		c.count(earlier)
		c.count(c.bitop("OR", "ever", earlier, dayKey("active", p.Days.To)))
		counts, err := c.send(ctx, plain)
		if err != nil {
			return nil, err
		}
		return []int64{counts[1] - counts[0]}, nil
	}},
	func(p population) service.Request {
		return service.CountRequest{Query: "first(active)", Scope: p.lastDay()}
	})

var historyEver = history("ever", "`active[ever]`", union.baseline, func(population) service.Request {
	return service.CountRequest{Query: "active[ever]"}
})

var historyMonths = history("months", "monthly retention",
	chained("`BITOP OR` per month, `AND` per cell", func(c *chain, p population) {
		var months []string
		for day := p.Days.From; day <= p.Days.To; day = period.Monthly.Of(day).To + 1 {
			days := period.Range{From: day, To: min(period.Monthly.Of(day).To, p.Days.To)}
			months = append(months, c.union(day.String(), dayKeys("active", days)))
		}
		c.pairs(months)
	}),
	func(p population) service.Request {
		return service.RetentionRequest{Start: "active", Unit: "month", Scope: p.scope()}
	})
