package main

import (
	"context"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
)

const itsChain = "its `BITOP` chain"

var trend = &race{
	name: "trend", work: "daily trend", needs: []*dataset{active}, states: []state{cold},
	baseline: dayByDay,
	question: func(p population) question {
		return ask(service.TrendRequest{Queries: []string{"active"}, Scope: p.scope()})
	},
}

var dayByDay = chained("a `BITCOUNT` per day", func(c *chain, p population) {
	for _, key := range dayKeys("active", p.Days) {
		c.count(key)
	}
})

var union = &race{
	name: "union", work: "users over all the days", needs: []*dataset{active}, warmUp: readDays("active"), states: []state{cold, warm},
	baseline: chained("`BITOP OR`", func(c *chain, p population) { c.count(c.union("users", dayKeys("active", p.Days))) }),
	question: func(p population) question { return ask(service.CountRequest{Query: "active", Scope: p.scope()}) },
}

// union takes at most 16 keys at a time: with more, Redis 7 works a byte at a time.
func (c *chain) union(into string, keys []string) string {
	const most = 16
	for len(keys) > most {
		keys = append([]string{c.bitop("OR", into, keys[:most]...)}, keys[most:]...)
	}
	return c.bitop("OR", into, keys...)
}

var lifecycle = &race{
	name: "lifecycle", work: "lifecycle", needs: []*dataset{active}, warmUp: readDays("active"), states: []state{cold, warm},
	baseline: &recipe{itsChain, lifecycleByRecipe},
	question: func(p population) question { return ask(service.LifecycleRequest{Query: "active", Scope: p.scope()}) },
}

// lifecycleByRecipe needs two BITOPs a day. The four stages follow from three counts.
func lifecycleByRecipe(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
	var c chain
	keys := dayKeys("active", p.Days)
	seen := keys[0]
	c.count(seen)
	for i, key := range keys[1:] {
		seen = c.bitop("OR", "seen", seen, key)
		c.count(key)
		c.count(seen)
		c.count(c.bitop("AND", "returning", keys[i], key))
	}
	counts, err := c.send(ctx, plain)
	if err != nil {
		return nil, err
	}
	stages, yesterday, earlier := []int64{counts[0], 0, 0, 0}, counts[0], counts[0]
	for rest := counts[1:]; len(rest) > 0; rest = rest[3:] {
		today, ever, returning := rest[0], rest[1], rest[2]
		stages = append(stages, ever-earlier, returning, today-returning-(ever-earlier), yesterday-returning)
		yesterday, earlier = today, ever
	}
	return stages, nil
}

var streaks = &race{
	name: "streaks", work: "streaks", needs: []*dataset{active}, warmUp: readDays("active"), states: []state{cold, warm},
	baseline: &recipe{itsChain, streaksByRecipe},
	question: func(p population) question { return ask(service.StreaksRequest{Query: "active", Scope: p.lastDay()}) },
}

// streaksByRecipe waits for each count, so that it can stop when nobody is left.
func streaksByRecipe(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
	var buckets []int64
	run := dayKey("active", p.Days.To)
	for day := p.Days.To; day >= p.Days.From; day-- {
		var c chain
		if day < p.Days.To {
			run = c.bitop("AND", "run", run, dayKey("active", day))
		}
		c.count(run)
		counts, err := c.send(ctx, plain)
		if err != nil || counts[0] == 0 {
			return buckets, err
		}
		if len(buckets) > 0 {
			buckets[len(buckets)-1] -= counts[0]
		}
		buckets = append(buckets, counts[0])
	}
	return buckets, nil
}
