package main

import (
	"context"
	"strconv"

	"rollcall/service"
	"rollcall/service/period"
)

const (
	secondStep, thirdStep = "steps:cart", "steps:buy"
	funnelWindow          = 14
)

// steps is two more events like active.
var steps = &dataset{name: "steps", on: active, stored: []string{secondStep, thirdStep}, write: func(ctx context.Context, s *site) error {
	if err := s.writeQuarters(ctx, secondStep); err != nil {
		return err
	}
	return s.writeQuarters(ctx, thirdStep)
}}

var funnel = &race{
	name: "funnel", work: "funnel of three events within 14 days, with a 2 GB cache", needs: []*dataset{steps}, states: []state{cold, warm},
	baseline: chained(itsChain, funnelChain), warmUp: readDays("active", secondStep, thirdStep),
	question: func(p population) question {
		return ask(service.FunnelRequest{Steps: []string{"active", secondStep, thirdStep}, Window: strconv.Itoa(funnelWindow), Scope: p.scope()})
	},
	// The three events are more than the default cache holds, and could never be warm in it.
	store: func(population) Store { return Store{CacheSize: 2000 * megabyte} },
}

// funnelChain follows each day's starters through their window.
func funnelChain(c *chain, p population) {
	var reached [2]string
	reach := func(step int, starters, users string) {
		name := "reached" + strconv.Itoa(step)
		if reached[step] == "" {
			reached[step] = c.bitop("AND", name, starters, users)
		} else {
			c.bitop("OR", name, reached[step], c.bitop("AND", "today", starters, users))
		}
	}
	for start := p.Days.From; start <= p.Days.To; start++ {
		second := dayKey(secondStep, start)
		third := c.bitop("AND", "third", second, dayKey(thirdStep, start))
		for day := start + 1; day <= min(start+period.Day(funnelWindow), p.Days.To); day++ {
			second = c.bitop("OR", "second", second, dayKey(secondStep, day))
			c.bitop("OR", "third", third, c.bitop("AND", "today", second, dayKey(thirdStep, day)))
		}
		reach(0, dayKey("active", start), second)
		reach(1, dayKey("active", start), third)
	}
	c.count(c.union("first", dayKeys("active", p.Days)))
	c.count(reached[0])
	c.count(reached[1])
}
