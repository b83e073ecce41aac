package dates_test

import (
	"strings"
	"testing"
	"time"

	"rollcall/internal/dates"
	"rollcall/service/fault"
)

func readEnds(t *testing.T, zone, from, to string) (dates.Ends, error) {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	return dates.ReadEnds(from, to, location)
}

func TestTimesBecomeDaysOfTheZone(t *testing.T) {
	const shanghai, santiago, newYork = "Asia/Shanghai", "America/Santiago", "America/New_York"
	for _, c := range []struct{ zone, from, to, want string }{
		{shanghai, "1796054400000", "1796140799999", "2026-12-01|2026-12-01|"},
		{shanghai, "1796054400000", "1796140800000", "2026-12-01|2026-12-01|"},
		{shanghai, "1796054400000", "1796140800001", "2026-12-01|2026-12-02|to"},
		{shanghai, "1796054399999", "", "2026-11-30||from"},
		{shanghai, "1796054400000", "1796054400000", "2026-12-01|2026-12-01|to"},
		{shanghai, "2026-11-30T16:00:00.000Z", "2026-12-07T15:59:59.999Z", "2026-12-01|2026-12-07|"},
		{shanghai, "2026-12-01T00:00:00Z", "2026-12-01T23:59:59Z", "2026-12-01|2026-12-02|from"},
		{shanghai, "2026-12-01T00:00:00+08:00", "2026-12-08T00:00:00 08:00", "2026-12-01|2026-12-07|"},
		{shanghai, "2026-11-30t11:00-0500", "2026-12-01 17:00:00 01", "2026-12-01|2026-12-01|"},
		{shanghai, "2026-12-01 00:00:00", " 2026-12-07T23:59:59 ", "2026-12-01|2026-12-07|"},
		{shanghai, "last week", "2026-12-08T00:00", "last week|2026-12-07|"},
		{shanghai, "20261201", "2026-12-01T09", "20261201|2026-12-01T09|"},
		{"UTC", "852076800000", "today", "1997-01-01|today|"},
		// Santiago has no midnight on 6 September, and New York has 25 hours on 1 November.
		{santiago, "2026-09-06T00:00:00", "2026-09-07T03:00:00Z", "2026-09-06|2026-09-06|"},
		{santiago, "2026-09-05", "2026-09-06T04:00:00Z", "2026-09-05|2026-09-05|"},
		{newYork, "2026-11-01T04:00:00Z", "2026-11-02T04:59:59.999Z", "2026-11-01|2026-11-01|"},
	} {
		ends, err := readEnds(t, c.zone, c.from, c.to)
		if got := ends.From + "|" + ends.To + "|" + ends.Widened; err != nil || got != c.want {
			t.Errorf("%q to %q in %s gave %s, %v; want %s", c.from, c.to, c.zone, got, err, c.want)
		}
	}
}

func TestWhatIsAlmostATimeIsRefused(t *testing.T) {
	for _, c := range []struct{ from, to, field, want string }{
		{"1796054400", "", "from", "if it counts seconds, add 000"},
		{"", "2026120109", "to", "Unix milliseconds"},
		{"202612010930", "", "from", "Unix milliseconds"},
		{"20261201093000", "", "from", "Unix milliseconds"},
		{"", "1796054400000000", "to", "Unix milliseconds"},
		{"", strings.Repeat("9", 30), "to", "Unix milliseconds"},
		{"2026-02-30T00:00:00Z", "", "from", "is not a time"},
		{"", "2026-12-01T25:00", "to", "is not a time"},
		{"", "2026-12-01T09:00+99:00", "to", "is not a time"},
		{"0001-01-01T00:00:00Z", "", "from", "is not a time"},
		{"2026-12-01T10:00:00Z", "2026-12-01T09:00:00Z", "from", "begins on 2026-12-01 10:00:00, after it ends"},
	} {
		_, err := readEnds(t, "UTC", c.from, c.to)
		if err == nil || fault.From(err).Field != c.field || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q to %q gave %v; want %q of %s", c.from, c.to, err, c.want, c.field)
		}
	}
}
