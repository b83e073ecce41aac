package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"rollcall/service"
	"rollcall/service/period"
)

// crowd is twenty different heavy questions at once, which between them read the whole year.
// Each must get the answer that it gets alone. Recording and a small count go on before and during them.
var crowd = measurement{"crowd", []*dataset{year}, func(ctx context.Context, b *bench) error {
	const questions = 20
	s := b.sites[year]
	small := ask(service.CountRequest{Query: fmt.Sprintf("active[%s] and active[%s]", s.Days.To-1, s.Days.To)})
	want, err := s.baseline(ctx, lastTwoDays, s.population, 0)
	if err != nil {
		return err
	}
	t := trial{Store: smallCache(s.population), State: warm, WarmUp: []question{small}, Traffic: &traffic{"signin", s.population, &small}}
	for i := range questions {
		from := s.Days.From + period.Day(i*(s.Days.Len()-b.Days)/(questions-1))
		p := population{s.Users, period.Range{From: from, To: from + period.Day(b.Days-1)}}
		t.Ask = append(t.Ask, []question{
			retention.question(p), stickiness.question(p), retention.question(p), lifecycle.question(p),
			ask(service.FunnelRequest{Steps: []string{"active", "active", "active"}, Scope: p.scope()}),
		}[i%5])
	}
	got, err := b.spawn(ctx, s, "crowd", t)
	if err != nil {
		return err
	}
	for _, count := range got.Served.Counts {
		if err := agree(want.Numbers, count.Result); err != nil {
			return fmt.Errorf("the small count: %w", err)
		}
	}
	var slowest time.Duration
	err = s.withService(ctx, service.Config{CacheSize: t.CacheSize}, func(svc *service.Service) error {
		for i, q := range t.Ask {
			alone, err := q.put(ctx, svc)
			if err == nil {
				err = agree(alone.Numbers, got.Answers[i].Numbers)
			}
			if err != nil {
				return fmt.Errorf("question %d, %s: %w", i+1, q.Analysis, err)
			}
			slowest = max(slowest, got.Answers[i].Took)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.addPeak("crowd/peak", fmt.Sprintf("peak memory under twenty heavy questions at once, with a %s cache", inBytes(t.CacheSize)), got.Peak)
	b.add(processTable, verdict{}, "the slowest of those questions", times{slowest}.String())
	addLatency(&b.report, "crowd/count", "a warm count of two days' intersection, 50 times a second", got.Served.Counts)
	addLatency(&b.report, "crowd/recording", "recording one user, 1,000 times a second", got.Served.Records)
	return nil
}}

var lastTwoDays = chained("`BITOP AND`", func(c *chain, p population) {
	c.pairs(dayKeys("active", period.Range{From: p.Days.To - 1, To: p.Days.To}))
})

// addLatency sets the 99th percentile of the calls during the heavy questions against that of the calls before them.
func addLatency[T any](r *report, goal, work string, calls []call[T]) {
	took := map[phase]times{}
	for _, c := range calls {
		took[c.Phase] = append(took[c.Phase], c.Took)
	}
	r.add(processTable, verdict{}, work+", before them", spreadOf(took[idle]))
	r.add(processTable, verdict{}, "the same during them", spreadOf(took[busy]))
	r.addPair(goal, work+", under twenty heavy questions: 99th percentile", "the same just before them",
		times{took[idle].percentile99()}, times{took[busy].percentile99()})
}

func spreadOf(took times) string {
	return fmt.Sprintf("%s calls: median %s ms, 99th percentile %s ms, worst %s ms",
		comma(len(took)), milliseconds(took.median()), milliseconds(took.percentile99()), milliseconds(slices.Max(took)))
}
