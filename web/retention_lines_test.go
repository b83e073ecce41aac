package web_test

import (
	"net/http"
	"testing"
)

func TestRetentionLinesTellUnknownFromZero(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "register", "2037-12-04", "7")
	s.record(t, "signin", "2037-12-05", "7")
	s.record(t, "register", "2037-12-05", "8")
	s.record(t, "register", "2037-12-09", "9")
	s.loseDay(t, "signin", "2037-12-05")
	const lines = "/retention?start=register&return=signin&show=lines"
	s.play(t, []scenario{
		{"points and gaps", lines, 200, shown{
			"a.mark title":                 "Sat 5 Dec 2037 0.0% 0 of 1 user | Mon 7 Dec 2037 75.0% 3 of 4 users | Tue 8 Dec 2037 50.0% 1 of 2 users | Wed 9 Dec 2037 0.0% 0 of 1 user Partial",
			".mark.gap title":              "Fri 4 Dec 2037 Missing | Sun 6 Dec 2037 0 users | Thu 10 Dec 2037 Not yet",
			".chart .legend li":            "Day 1 | Unfinished or partial | Missing",
			".chart-choice [aria-current]": "Lines by cohort date",
			".answer":                      "Of the users who did register, 57.1% came back to signin on day 1. There are too few cohorts, or too few users in them, to say whether that is changing.",
			".about-lines":                 "There is no line for Day 7 and Day 30: no cohort of the range can be followed that far.",
		}},
		{"spans", lines + "&brackets=0,1-2&from=2037-12-07&to=2037-12-07", 200, shown{".chart .legend li": "Day 0 | Days 1–2"}},
		{"a split has a chart for each", lines + "&brackets=0,1&by=city&only=北京&from=2037-12-07&to=2037-12-08", 200, shown{
			".chart-title": "Day 0 | Day 1", ".chart .legend li": "All users | 北京 | All users | 北京",
		}},
		{"nobody", lines + "&where=not+all", 200, shown{".chart": ""}},
	})
	wantShown(t, s.get(t, lines+"&periods=3"), http.StatusOK, ".notes", "The lines are those of the offsets 1, 7 and 30")
	s.opensCounts(t, lines+"&by=city&top=1&mode=within", "a.mark", 3)
}

func TestRetentionLinesSayHowTheyMoved(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, cohort := range []struct {
		first int
		days  [4]string // its own, and those of the offsets 1, 7 and 30
		back  [3]int
	}{
		{1000, [4]string{"2037-10-20", "2037-10-21", "2037-10-27", "2037-11-19"}, [3]int{30, 20, 10}},
		{2000, [4]string{"2037-11-09", "2037-11-10", "2037-11-16", "2037-12-09"}, [3]int{60, 19, 10}},
	} {
		s.recordSpan(t, "register", cohort.days[0], cohort.first, cohort.first+99)
		for i, users := range cohort.back {
			s.recordSpan(t, "signin", cohort.days[i+1], cohort.first, cohort.first+users-1)
		}
	}
	const (
		params = "start=register&return=signin&show=lines&from=2037-10-20&to=2037-11-16"
		lead   = "From the earlier cohorts of users who did register to the later ones, the share who came back to signin "
		moved  = lead + "rose from 30.0% to 60.0% on day 1 and went from 20.0% to 19.0% on day 7. The change on day 7 could be chance."
	)
	s.play(t, []scenario{
		{"halves", "/retention?" + params, 200, shown{
			".answer":      moved, // day 30 has 21 complete cohorts, and the first is not among the last two weeks
			".about-lines": "Day 1 compares the cohorts of 20 Oct – 2 Nov 2037 with those of 3 – 16 Nov 2037. Day 7 compares the cohorts of 20 Oct – 2 Nov 2037 with those of 3 – 16 Nov 2037.",
		}},
		{"any later return", "/retention?" + params + "&mode=on-or-after", 200, shown{".about-lines": ""}},
		{"returns that were not yet logged are no low", "/retention?" + params + "&brackets=0", 200, shown{".about-lines": ""}},
		{"no change", "/retention?" + params + "&brackets=8-23", 200, shown{".answer": lead + "stayed at 0.0% in days 8–23."}},
		{"the usual range reaches day 30", "/retention?start=register&return=signin&show=lines&to=2037-12-09", 200, shown{
			"a.mark.series-2 title": "Tue 20 Oct 2037 10.0% Day 30 10 of 100 users | Mon 9 Nov 2037 10.0% Day 30 10 of 100 users",
		}},
	})
	board := s.boardToShare(t, s.toShare(t, "Lines", "retention", params))
	tile := s.link(t, board, `{"frozen":true}`).path()
	wantShown(t, s.get(t, tile), http.StatusOK, ".answer", moved)
	wantShown(t, s.get(t, tile), http.StatusOK, ".chart .legend li", "Day 1 | Day 7 | Day 30")
}

func TestLifetimeValueAsLines(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	s.play(t, []scenario{{"per user", "/lifetime-value?start=register&metric=sum(order,revenue)&show=lines&brackets=1&from=2037-12-07&to=2037-12-08", 200, shown{
		"a.mark title": "Mon 7 Dec 2037 0.00 per user | Tue 8 Dec 2037 2.50 per user", ".chart-choice [aria-current]": "Lines by cohort date",
	}}})
}
