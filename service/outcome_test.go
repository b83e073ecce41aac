package service_test

import (
	"testing"

	"rollcall/service/period"
)

func TestTheStatesOfANumber(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.record("signin", "", "1")
	f.importDay("file", period.Date(2026, 12, 20), "1", "2")
	for q, want := range map[string]string{
		"signin[2026-12-22]":             "4 complete",
		"signin[2020-01]":                "0 complete",
		"signin[yesterday]":              "0 complete",
		"signin[today]":                  "1 partial",
		"signin[2026-W52]":               "5 partial",
		"signin[2026-12-26]":             "null future",
		"not signin[2027-01]":            "null future",
		"signin[2026-12-25T11]":          "0 complete",
		"signin[2026-12-25T12]":          "1 partial",
		"signin[2026-12-25T13]":          "null future",
		"order[2026-12-23T09]":           "null missing",
		"file[2026-12-20]":               "2 complete",
		"file[2026-12-21]":               "null future",
		"file[2026-12-20..2026-12-21]":   "2 partial",
		"vip and city = 北京":              "2 complete",
		"vip and signin[today]":          "1 partial",
		"streak(signin[2026-12-23]) = 2": "2 complete",
	} {
		f.expect(q, want)
	}
	f.record("file", "2026-12-19", "1")
	f.expect("file[2026-12-21]", "0 complete")
}
