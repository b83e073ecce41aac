package service_test

import (
	"fmt"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestRangesAndTheirDefaults(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	count := func(from, to string) service.Request {
		return service.CountRequest{Query: "signin", Scope: service.Scope{From: from, To: to}}
	}
	trend := func(unit, from, to string) service.Request {
		return service.TrendRequest{Queries: []string{"signin"}, Unit: unit, Scope: service.Scope{From: from, To: to}}
	}
	for _, c := range []struct {
		request service.Request
		want    string
	}{
		{count("", ""), "2026-12-25 2026-12-25"},
		{count("", "2026-11"), "2026-11-01 2026-11-30"},
		{count("today-7d", "yesterday"), "2026-12-18 2026-12-24"},
		{count("2026-W49", ""), "2026-11-30 2026-12-25"},
		{count("2026-12", "2026-W53"), "2026-12-01 2027-01-03"},
		{trend("", "", ""), "2026-11-26 2026-12-25"},
		{trend("hour", "", ""), "2026-12-25 2026-12-25"},
		{trend("week", "", ""), "2026-10-05 2026-12-27"},
		{trend("month", "", ""), "2026-01-01 2026-12-31"},
		{trend("month", "2024-02-10", "2024-02-11"), "2024-02-01 2024-02-29"},
		{service.OverviewRequest{Query: "signin"}, "2026-11-26 2026-12-25"},
		{service.RetentionRequest{Start: "signin", Unit: "week"}, "2026-10-05 2026-12-27"},
	} {
		result, err := f.Run(t.Context(), c.request)
		f.must(err)
		if got := fmt.Sprint(result.Summary().From, result.Summary().To); got != c.want {
			t.Errorf("%+v ran over %s, want %s", c.request, got, c.want)
		}
	}
	_, err := f.Run(t.Context(), count("today", "yesterday"))
	f.expectFault(err, fault.InvalidInput, "after it ends")

	for unit, want := range map[string]int{"day": 30, "week": 12, "month": 12} {
		result, err := f.Retention(t.Context(), service.RetentionRequest{Start: "signin", Unit: unit})
		if f.must(err); len(result.Cohorts) != want || len(result.Mean) != want+1 {
			t.Errorf("by %s there are %d cohorts of %d cells, want %d of %d", unit, len(result.Cohorts), len(result.Mean), want, want+1)
		}
	}
}
