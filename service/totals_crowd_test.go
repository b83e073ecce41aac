package service_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

// crowd is enough users and orders that the engine adds up many sets in one pass, which the model's small worlds never make it do.
type crowd struct {
	// city is "" for none. visited and cents are by day and user.
	city    []string
	visited [][]bool
	cents   [][]int64
}

const crowdUsers, crowdDays = 4000, 20

var crowdStart = period.Date(2026, 12, 1)

func (f *fixture) importCrowd() crowd {
	dice, c := rand.New(rand.NewPCG(7, 7)), crowd{city: make([]string, crowdUsers)}
	id := func(user int) string { return fmt.Sprint(user*17 + user/3900*1_000_000) } // two stripes, and a second segment
	batch, err := f.NewBatch(f.t.Context())
	f.must(err)
	f.must(batch.Keep(service.Keeping{Amounts: []string{"revenue"}}))
	for user := range c.city {
		if n := dice.IntN(40); n > 0 {
			c.city[user] = fmt.Sprint("city", n)
			f.must(batch.SetValue("city", id(user), c.city[user]))
		}
	}
	for day := range period.Day(crowdDays) {
		visited, cents := make([]bool, crowdUsers), make([]int64, crowdUsers)
		for user := range crowdUsers {
			if visited[user] = dice.IntN(2) == 0; visited[user] {
				f.must(batch.AddDay("visit", id(user), crowdStart+day))
			}
			if dice.IntN(4) > 0 {
				cents[user] = dice.Int64N(100_000) - 5000
				order := service.Occurrence{Event: "order", User: id(user), Day: crowdStart + day, Amounts: []*amount.Amount{new(amount.Millionths(cents[user] * 10_000))}}
				f.must(batch.Add(order))
			}
		}
		c.visited, c.cents = append(c.visited, visited), append(c.cents, cents)
	}
	f.must(batch.Commit(f.t.Context(), nil))
	return c
}

// spent adds up some days for the users who are wanted.
func (c crowd) spent(from, to int, wanted func(user int) bool) string {
	var cents int64
	for _, day := range c.cents[from : to+1] {
		for user, spent := range day {
			if wanted(user) {
				cents += spent
			}
		}
	}
	return amount.Millionths(cents * 10_000).String()
}

func TestSumsForManySetsAtOnceAreThoseOfEach(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	c := f.importCrowd()
	const revenue = "sum(order, revenue)"
	scope := service.Scope{From: crowdStart.String(), To: (crowdStart + crowdDays - 1).String()}
	expect := func(what string, got service.Value, want string) {
		t.Helper()
		if got.String() != want {
			t.Errorf("%s is %s, want %s", what, got, want)
		}
	}
	lives := func(user int, city *string) bool {
		return city == nil && c.city[user] == "" || city != nil && c.city[user] == *city
	}

	cities, err := f.Breakdown(t.Context(), service.BreakdownRequest{Query: "visit[2026-12-03]", By: []string{"city"}, Metric: revenue, Scope: scope})
	f.must(err)
	for _, row := range cities.Rows {
		expect(row.Name(0), row.Value, c.spent(0, crowdDays-1, func(user int) bool { return c.visited[2][user] && lives(user, row.Values[0]) }))
	}

	visitors := scope
	visitors.Where = "visit"
	trend, err := f.Trend(t.Context(), service.TrendRequest{Metrics: []string{revenue}, Split: service.Split{By: "city"}, Scope: visitors})
	f.must(err)
	for _, series := range trend.Series {
		for day, point := range series.Points {
			expect(series.Name+" on "+point.Period, point.Value, c.spent(day, day, func(user int) bool { return c.visited[day][user] && lives(user, series.Value) }))
		}
	}

	if len(cities.Rows) != 40 || len(trend.Series) != 40 {
		t.Errorf("there are %d rows and %d series", len(cities.Rows), len(trend.Series))
	}

	// The first cohorts overlap, and the second do not.
	for start, inCohort := range map[string]func(day, user int) bool{
		"visit": func(day, user int) bool { return c.visited[day][user] },
		"first(visit)": func(day, user int) bool {
			return slices.IndexFunc(c.visited, func(visited []bool) bool { return visited[user] }) == day
		},
	} {
		table, err := f.Retention(t.Context(), service.RetentionRequest{Start: start, Metric: revenue, Periods: "19", Scope: scope})
		f.must(err)
		for day := range crowdDays {
			for offset, cell := range table.Cohorts[day].Cells[:crowdDays-day] {
				expect(fmt.Sprint(start, " on day ", day, " at ", offset), cell.Value, c.spent(day+offset, day+offset, func(user int) bool { return inCohort(day, user) }))
			}
		}
	}
}
