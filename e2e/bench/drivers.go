package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"rollcall/service"
	"rollcall/service/period"
)

const (
	candidates    = 50
	driversOffset = 7
	// driversCache holds the bitmaps of all the candidates, which take about 1.8 GB at the full size.
	driversCache = 4 << 30
)

func candidateName(n int) string { return fmt.Sprintf("feature:%02d", n) }

// candidateShare is that of the users who do a candidate each day. It falls with the rank by a power law, from 10% to 0.01%.
func candidateShare(n int) float64 { return 0.1 * math.Pow(float64(n+1), -3/math.Log10(candidates)) }

// doers yields the users of a candidate on a day, at random distances.
func (p population) doers(n int, day period.Day) iter.Seq[int] {
	return func(yield func(int) bool) {
		random, widest := rand.NewPCG(uint64(day), uint64(n)), uint64(math.Round(2/candidateShare(n)))-1
		gap := func() int { return int(random.Uint64() >> 32 * widest >> 32) }
		for user := gap(); user < p.Users && yield(user); {
			user += 1 + gap()
		}
	}
}

// features has the candidates, and active for long enough to measure as many cohorts as the retention table has.
var features = &dataset{
	name: "features", population: func(s size) population { return recent(size{s.Users, s.Days + driversOffset}) },
	write: func(ctx context.Context, s *site) error {
		err := writeActive(ctx, s)
		for n := 0; n < candidates && err == nil; n++ {
			err = s.storeEvent(ctx, candidateName(n), func(day period.Day) []byte {
				bits := make([]byte, s.plainBytes())
				for user := range s.doers(n, day) {
					setBit(bits, user)
				}
				return bits
			})
		}
		return err
	},
}

// drivers sets the candidates of each day's new active users against the retention table of the last days.
var drivers = measurement{"drivers", []*dataset{features}, func(ctx context.Context, b *bench) error {
	s := b.sites[features]
	cohorts := population{s.Users, period.Range{From: s.Days.From, To: s.Days.To - driversOffset}}
	last := population{s.Users, period.Range{From: s.Days.From + driversOffset, To: s.Days.To}}
	events := []string{"active"}
	for n := range candidates {
		events = append(events, candidateName(n))
	}
	t := trial{State: warm, Store: Store{CacheSize: driversCache}, WarmUp: readDays(events...)(s.population), Ask: []question{
		ask(service.DriversRequest{Start: "active", Offset: strconv.Itoa(driversOffset), Events: []string{"feature:*"}, Scope: cohorts.scope()}),
	}}
	return b.againstRetention(ctx, "drivers", fmt.Sprintf("drivers of day %d, over %d events", driversOffset, candidates), s, last, t, cohorts.driversUserByUser())
}}

// driversUserByUser is the right answer for the cohorts of the population's days, in the order of driversCounts.
func (p population) driversUserByUser() (numbers []int64) {
	// began has each user's first day, counted from 1.
	began, retained := make([]uint16, p.Users), make([]bool, p.Users)
	var all, allRetained int64
	for i := range p.Days.Len() + driversOffset {
		for _, user := range p.activeOn(p.Days.From + period.Day(i)) {
			if began[user] == 0 && i < p.Days.Len() {
				began[user], all = uint16(i+1), all+1
			} else if began[user] > 0 && int(began[user])+driversOffset == i+1 {
				retained[user], allRetained = true, allRetained+1
			}
		}
	}
	did := make([]bool, p.Users)
	for n := range candidates {
		var with, withRetained int64
		clear(did)
		for i := range p.Days.Len() + driversOffset {
			for user := range p.doers(n, p.Days.From+period.Day(i)) {
				if offset := i + 1 - int(began[user]); began[user] == 0 || offset < 0 || offset >= driversOffset || did[user] {
					continue
				}
				if did[user], with = true, with+1; retained[user] {
					withRetained++
				}
			}
		}
		numbers = append(numbers, with, withRetained, all-with, allRetained-withRetained)
	}
	return numbers
}

// driversCounts has both sides of each candidate, in the order of their names.
func driversCounts(r *service.DriversResult) (counts []*int64) {
	tried := slices.Concat(r.Drivers, r.LeftOut)
	slices.SortFunc(tried, func(a, b service.Driver) int { return cmp.Compare(a.Event, b.Event) })
	for _, d := range tried {
		counts = append(counts, d.With.Users.Count, d.With.Retained.Count, d.Without.Users.Count, d.Without.Retained.Count)
	}
	return counts
}
