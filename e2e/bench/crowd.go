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
// Each must get the answer that it gets alone.
var crowd = measurement{"crowd", []*dataset{year}, func(ctx context.Context, b *bench) error {
	const questions = 20
	s := b.sites[year]
	t := trial{Store: smallCache(s.population), Recording: &recording{"signin", s.population}}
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
	b.addPeak(fmt.Sprintf("peak memory under twenty heavy questions at once, with a %s cache", inBytes(t.CacheSize)), got.Peak, t.CacheSize+400*megabyte)
	b.add(processTable, verdict{}, "the slowest of those questions", times{slowest}.String())
	b.add(processTable, verdict{}, "recording one user, 1,000 times a second, before them", latency(got.Recorded, true))
	b.add(processTable, verdict{}, "the same during them", latency(got.Recorded, false))
	return nil
}}

func latency(all []recorded, before bool) string {
	var took times
	for _, r := range all {
		if r.Before == before {
			took = append(took, r.Took)
		}
	}
	if len(took) == 0 {
		return "no calls"
	}
	slices.Sort(took)
	return fmt.Sprintf("median %s ms, 99th percentile %s ms, worst %s ms",
		milliseconds(took.median()), milliseconds(took[len(took)*99/100]), milliseconds(took[len(took)-1]))
}
