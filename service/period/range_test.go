package period_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/fault"
	"rollcall/service/period"
)

func day(t *testing.T, text string) period.Day {
	t.Helper()
	d, err := period.ParseDay(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestParse(t *testing.T) {
	today := day(t, "2024-03-31")
	for text, want := range map[string]string{
		"2024-2-29":              "2024-02-29 2024-02-29",
		"2024-02":                "2024-02-01 2024-02-29",
		"2100-2":                 "2100-02-01 2100-02-28",
		"2020-W53":               "2020-12-28 2021-01-03",
		"2021-w1":                "2021-01-04 2021-01-10",
		"2025-W01":               "2024-12-30 2025-01-05",
		"2026-W53":               "2026-12-28 2027-01-03",
		" Today ":                "2024-03-31 2024-03-31",
		"yesterday":              "2024-03-30 2024-03-30",
		"today-31d":              "2024-02-29 2024-02-29",
		"today - 2w":             "2024-03-17 2024-03-17",
		"today-1m":               "2024-02-29 2024-02-29",
		"today-13m":              "2023-02-28 2023-02-28",
		"last 1d":                "2024-03-31 2024-03-31",
		"LAST 7D":                "2024-03-25 2024-03-31",
		"last 1m":                "2024-03-01 2024-03-31",
		"Last Month":             "2024-02-01 2024-02-29",
		"last week":              "2024-03-18 2024-03-24",
		"this week":              "2024-03-25 2024-03-31",
		"last month..this month": "2024-02-01 2024-03-31",
		"2023-12 .. 2024-W01":    "2023-12-01 2024-01-07",
		"2024-03-01..yesterday":  "2024-03-01 2024-03-30",
		"1900-01-01..2199-12-31": "1900-01-01 2199-12-31",
	} {
		r, err := period.Parse(text, today)
		if got := r.From.String() + " " + r.To.String(); err != nil || got != want {
			t.Errorf("%q = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "is not a period",
		"tomorrow":            "is not a period",
		"2024-13":             "is not a period",
		"today..":             "is not a period",
		"today..today..today": "is not a period",
		"2023-02-29":          "is not a day of the calendar",
		"2025-W53":            "2025 has no week 53",
		"2025-W00":            "2025 has no week 0",
		"today..yesterday":    "ends before it begins",
		"last 0d":             "ends before it begins",
		"1899-12-31":          "outside the years",
		"today..2200-01":      "outside the years",
		"today-99999m":        "outside the years",
	} {
		_, err := period.Parse(text, day(t, "2024-03-31"))
		if err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Code != fault.InvalidInput {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestPrintedRangesParseBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := period.Date(1900, 1, 1) + period.Day(rapid.IntRange(0, 109000).Draw(t, "from"))
		unit := rapid.SampledFrom([]period.Unit{period.Daily, period.Weekly, period.Monthly}).Draw(t, "unit")
		r := unit.Widen(period.Range{From: from, To: from + period.Day(rapid.IntRange(0, 40).Draw(t, "more"))})
		if got, err := period.Parse(r.String(), 0); err != nil || got != r {
			t.Fatalf("%s parses to %v, %v", r, got, err)
		}
	})
}

func TestRangesOverlapIfTheyShareADay(t *testing.T) {
	week := period.Range{From: 10, To: 16}
	for other, want := range map[period.Range]bool{
		{From: 3, To: 9}: false, {From: 3, To: 10}: true, {From: 12, To: 13}: true,
		{From: 16, To: 20}: true, {From: 17, To: 20}: false, {From: 13, To: 12}: false,
	} {
		if week.Overlaps(other) != want || other.Overlaps(week) != want {
			t.Errorf("days %d to %d: want %v", other.From, other.To, want)
		}
	}
}

func TestRangeAsJSON(t *testing.T) {
	const text = `{"from":"1969-12-31","to":"1970-01-02"}`
	var r period.Range
	if err := json.Unmarshal([]byte(text), &r); err != nil || r != (period.Range{From: -1, To: 1}) || r.Len() != 3 {
		t.Fatalf("read %v, %v", r, err)
	}
	if got, err := json.Marshal(r); err != nil || string(got) != text {
		t.Errorf("wrote %s, %v", got, err)
	}
	if err := json.Unmarshal([]byte(`{"from":"1970-02-30"}`), &r); err == nil {
		t.Error("read 30 February")
	}
}
