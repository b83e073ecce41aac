package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"rollcall/service"
)

const revenue = "sum(order, revenue)"

// overOrders races DuckDB on the orders. Both give sums in cents.
func overOrders(name, work string, states []state, request func(population) service.Request, text func(population) string) measurement {
	return (&race{
		name: duckDBPrefix + "totals-" + name, work: work, needs: []*dataset{orders}, states: states,
		baseline: &statement{[]string{"orders", "users"}, text},
		question: func(p population) question { return ask(request(p)) },
		// No row asks about this half of the cities.
		warmUp: func(p population) []question {
			return append(readDays("register")(p), ask(dailyRevenue(p, city.values[len(city.values)/2:])))
		},
	}).row()
}

func dailyRevenue(p population, cities []string) service.TrendRequest {
	request := service.TrendRequest{Metrics: []string{revenue}, Scope: p.scope()}
	if cities != nil {
		request.Where = "city in (" + strings.Join(cities, ", ") + ")"
	}
	return request
}

const centsInSQL = "(100 * sum(revenue))::BIGINT"

// bigSpender is about twice the mean order.
const bigSpender = 10_000

var (
	totalsDaily = overOrders("daily", "daily revenue", []state{cold, warm},
		func(p population) service.Request { return dailyRevenue(p, nil) },
		func(p population) string {
			return fmt.Sprintf("SELECT %s FROM orders WHERE %s GROUP BY day ORDER BY day", centsInSQL, p.within("day"))
		})

	totalsHalf = overOrders("half", "daily revenue for half of the cities", []state{cold, warm},
		func(p population) service.Request { return dailyRevenue(p, city.values[:len(city.values)/2]) },
		func(p population) string {
			// A range of the enumeration is quicker than a list of its values.
			return fmt.Sprintf("SELECT %s FROM orders JOIN users USING (user_id) WHERE %s AND city < '%s'::city GROUP BY day ORDER BY day",
				centsInSQL, p.within("day"), city.values[len(city.values)/2])
		})

	totalsCities = overOrders("cities", "revenue by 300 cities", []state{cold, warm},
		func(p population) service.Request {
			return service.BreakdownRequest{Metric: revenue, By: []string{city.name}, Scope: p.scope()}
		},
		func(p population) string {
			return fmt.Sprintf("SELECT %s FROM orders JOIN users USING (user_id) WHERE %s GROUP BY city ORDER BY city", centsInSQL, p.within("day"))
		})

	totalsSpenders = overOrders("spenders", "users who spent over a threshold", []state{cold, warm},
		func(p population) service.Request {
			return service.CountRequest{Query: fmt.Sprintf("%s > %d", revenue, bigSpender), Scope: p.scope()}
		},
		func(p population) string {
			return fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM orders WHERE %s GROUP BY user_id HAVING sum(revenue) > %d)", p.within("day"), bigSpender)
		})

	totalsLifetime = overOrders("lifetime", "lifetime value table", []state{warm},
		func(p population) service.Request {
			return service.RetentionRequest{Start: "register", Metric: revenue, Periods: strconv.Itoa(p.Days.Len() - 1), Scope: p.scope()}
		},
		func(p population) string {
			return fmt.Sprintf("SELECT %s FROM orders JOIN users USING (user_id) WHERE %s AND day >= joined GROUP BY joined, day ORDER BY joined, day",
				centsInSQL, p.within("day"))
		})
)

// totalsVersions spares DuckDB a count of distinct users, since each has one row a day.
var totalsVersions = (&race{
	name: duckDBPrefix + "totals-versions", work: "daily users by a property of 8 values, at a tenth of the users",
	needs: []*dataset{visits}, states: []state{cold, warm},
	baseline: &statement{[]string{"visits"}, func(p population) string {
		return fmt.Sprintf("SELECT count(*) FROM visits WHERE %s GROUP BY version, day ORDER BY version, day", p.within("day"))
	}},
	question: func(p population) question {
		return ask(service.TrendRequest{Queries: []string{"visit"}, Split: service.Split{By: "{version}"}, Scope: p.scope()})
	},
	warmUp: readDays(fmt.Sprintf("visit{version in (%s, %s)}", versions[0], versions[1])),
}).row()

// memoryTotals imports a day twice, the second time with its amounts.
var memoryTotals = measurement{name: "memory-totals", take: func(ctx context.Context, b *bench) error {
	return b.scratch(ctx, func(s *site) error {
		day, want := s.Days.To, int64(0)
		for _, cents := range payers.on(s.population, day) {
			want += int64(cents)
		}
		who := func(batch *service.Batch) error {
			for user := range payers.on(s.population, day) {
				if err := batch.AddDay("order", strconv.Itoa(user), day); err != nil {
					return err
				}
			}
			return nil
		}
		steps, err := s.weighSteps(ctx,
			func() error { return s.load(ctx, who) },
			func() error { return s.load(ctx, func(batch *service.Batch) error { return s.addOrders(batch, day) }) })
		if err != nil {
			return err
		}
		if err := s.sums(ctx, revenue, want); err != nil {
			return err
		}
		b.addMemory("memory-totals", "the 20-bit amounts and times of a closed day on which 2% pay, beside its set", "", "", steps[1])
		return nil
	})
}}

// sums checks that a metric comes to so many cents on the last day.
func (s *site) sums(ctx context.Context, metric string, cents int64) error {
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		day := s.Days.To.String()
		got, err := ask(service.MetricRequest{Metric: metric, Scope: service.Scope{From: day, To: day}}).put(ctx, svc)
		if err != nil {
			return err
		}
		return agree([]int64{cents}, got.Numbers)
	})
}
