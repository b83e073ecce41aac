package main

import (
	"context"
	"strconv"

	"rollcall/service"
	"rollcall/service/period"
)

// paying adds orders to the active users, whose genders serve as arms.
var paying = &dataset{name: "paying", on: active, stored: []string{"order"}, write: func(ctx context.Context, s *site) error {
	return s.loadDays(ctx, s.addOrders)
}}

var (
	experiment        = experimentRow("experiment", "experiment of two arms, with a goal and a sum", 0)
	experimentExposed = experimentRow("experiment-exposed", "the same, for up to a week from each user's first active day", 7)
)

// experimentRow has an exposure unless the window is 0.
func experimentRow(name, work string, window int) measurement {
	return measurement{name, []*dataset{active, genders, paying}, func(ctx context.Context, b *bench) error {
		s := b.sites[active]
		window := min(window, s.Days.Len()-1)
		request := service.ExperimentRequest{By: gender.name, Goal: "order", Metric: revenue, Scope: s.scope()}
		if window > 0 {
			request.Exposure, request.Window = "active", strconv.Itoa(window)
		}
		warmUp := append(readDays("active", "order")(s.population), ask(service.BreakdownRequest{Metric: revenue, By: []string{gender.name}, Scope: s.scope()}))
		return b.againstRetention(ctx, name, work, s, s.population, trial{State: warm, WarmUp: warmUp, Ask: []question{ask(request)}}, s.armsUserByUser(window))
	}}
}

// armsUserByUser is the right answer, in the order of armCounts.
func (p population) armsUserByUser(window int) []int64 {
	// began has the day from which each user counts, from 1.
	began, days := make([]uint16, p.Users), p.Days.Len()
	if window == 0 {
		window = days
		for user := range began {
			began[user] = 1
		}
	}
	for i := 0; i+window <= days; i++ {
		for _, user := range p.activeOn(p.Days.From + period.Day(i)) {
			if began[user] == 0 {
				began[user] = uint16(i + 1)
			}
		}
	}
	var users, converted, cents [2]int64
	for user, day := range began {
		if day > 0 {
			users[gender.of(user)]++
		}
	}
	paid := make([]bool, p.Users)
	for i := range days {
		for user, amount := range payers.on(p, p.Days.From+period.Day(i)) {
			if offset := i + 1 - int(began[user]); began[user] == 0 || offset < 0 || offset >= window {
				continue
			}
			if cents[gender.of(user)] += int64(amount); !paid[user] {
				paid[user] = true
				converted[gender.of(user)]++
			}
		}
	}
	return []int64{users[0], converted[0], converted[0], cents[0], users[1], converted[1], converted[1], cents[1]}
}

func armCounts(r *service.ExperimentResult) (counts []*int64) {
	for _, a := range r.Arms {
		counts = append(counts, a.Users, a.Converted, a.Doers, centsOf(a.Sum))
	}
	return counts
}
