package main

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
	"rollcall/service/period"
)

// year is active over 365 days. One user in 64 joins late, or first() would find nobody after a few weeks.
var year = &dataset{
	name:       "year",
	population: func(s size) population { return past(size{s.Users, s.yearDays()}) },
	write: func(ctx context.Context, s *site) error {
		err := s.writeEvent(ctx, "active", func(day period.Day) []byte {
			bits := s.quarter("active", day)
			for i := 0; i < len(bits); i += 64 {
				if joins := s.Days.To - period.Day(i/64%s.Days.Len()); day < joins {
					bits[i] = 0
				}
			}
			return bits
		})
		if err != nil {
			return err
		}
		return s.withService(ctx, service.Config{}, func(svc *service.Service) error { return svc.Tidy(ctx) })
	},
}

func (s size) yearDays() int { return min(365, s.Days*365/full.Days) }

// smallCache is the default 1 GB at full size, and as small a part of the year at any other.
func smallCache(p population) Store { return Store{CacheSize: 10 * int64(p.Users)} }

// history is a question about the year. Cold is its first time. Warm is later: after
// the same question about slightly different users, with more history than the cache holds.
func history(name, work string, r *recipe, request func(population, string) service.Request) *race {
	return &race{
		name: "history-" + name, work: work + " on a year larger than the cache", needs: []*dataset{year}, recipe: r, store: smallCache,
		question: func(p population) question { return ask(request(p, "")) },
		warmUp: func(p population) []question {
			return []question{ask(request(p, fmt.Sprintf("id in 1..%d", p.Users)))}
		},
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
	func(p population, where string) service.Request {
		return service.CountRequest{Query: "first(active)", Scope: service.Scope{To: p.Days.To.String(), Where: where}}
	})

var historyEver = history("ever", "`active[ever]`", union.recipe, func(_ population, where string) service.Request {
	return service.CountRequest{Query: "active[ever]", Scope: service.Scope{Where: where}}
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
	func(p population, where string) service.Request {
		scope := p.scope()
		scope.Where = where
		return service.RetentionRequest{Start: "active", Unit: "month", Scope: scope}
	})
