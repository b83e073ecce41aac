package service_test

import (
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func TestAfterCountsFromEachUsersFirstDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(f.Configure(t.Context(), "order", service.NameSettings{Times: new(true)}))
	f.record("visit", "2026-12-01", "1", "2") // a Tuesday
	f.record("visit", "2026-12-03", "1", "3")
	f.record("visit", "2026-12-24", "4")
	f.record("order", "2026-12-03", "2", "3")
	f.record("order", "2026-12-05", "1", "3")
	f.record("order", "2026-12-07", "1")
	f.tag("vip", "", "1")
	for q, want := range map[string]string{
		"after(visit, order, 2d)[2026-12-01..2026-12-10]":                "2 complete", // not 1, whose first day was the 1st
		"after(visit, order, 2d)[2026-12-02..2026-12-10]":                "2 complete", // now it is the 3rd, and 2 is out
		"after(visit, order, 2d)[2026-12-02..2026-12-10] and vip":        "1 complete",
		"after(visit[2026-12-01..2026-12-10], order, 2d) and vip":        "0 complete",
		"after(visit, times(order) >= 2, 0..2d)[2026-12-01..2026-12-10]": "1 complete",
		"after(visit, not order, 0..2d)[2026-12-01..2026-12-10]":         "1 complete",
		"after(visit, order, 1w)[2026-12-02]":                            "1 complete",
		"after(visit, order, 0m)[2026-11]":                               "0 complete",
		"after(visit, not order, 0..6d)[2026-12-24]":                     "1 partial",
	} {
		f.expect(q, want)
	}
	for q, words := range map[string]string{"after(vip, order, 1d)": "vip has no event", "after(visit, order, 1d)[2026-12-01T09]": "whole days"} {
		_, err := f.Count(t.Context(), service.CountRequest{Query: q})
		f.expectFault(err, fault.InvalidQuery, words)
	}
}

func TestASplitFiltersOnlyTheStartOfAfter(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(f.Configure(t.Context(), "visit", service.NameSettings{Properties: &service.NameList{"platform"}}))
	_, err := f.Record(t.Context(), service.Event{Event: "visit", User: "1", Time: "2026-12-01", Properties: &service.Properties{"platform": "ios"}})
	f.must(err)
	f.record("order", "2026-12-09", "1")
	// The week of the 3rd has the visit.
	got, err := f.Breakdown(t.Context(), service.BreakdownRequest{Query: "after(visit[2026-12-03], order, 1w)", By: []string{"{platform}"}})
	f.must(err)
	if len(got.Rows) == 0 || orNull(got.Rows[0].Values[0]) != "ios" || orNull(got.Rows[0].Count) != "1" {
		t.Errorf("the rows are %+v, want one user on ios", got.Rows)
	}
}
