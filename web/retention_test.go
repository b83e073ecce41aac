package web_test

import (
	"net/http"
	"testing"
)

const firstCohort = "/retention?start=register&return=signin&from=2037-12-07&to=2037-12-07"

func TestRetentionModes(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "signin", "2037-12-09", "4") // away on day 1 and back on day 2, so that the modes differ
	const lead = "Of the users who did register, "
	for _, c := range []struct{ mode, columns, counts, answer string }{
		{"on", "Day 1 | Day 2", "4 | 3 | 2", "75.0% came back to signin on day 1 and 50.0% on day 2."},
		{"on-or-after", "Day 1+ | Day 2+", "4 | 4 | 2", "100% came back to signin on day 1 or later and 50.0% on day 2 or later."},
		{"within", "By day 1 | By day 2", "4 | 3 | 4", "75.0% came back to signin within 1 day and 100% within 2 days."},
		{"streak", "1 in a row | 2 in a row", "4 | 3 | 1", "75.0% came back to signin on day 1 and 25.0% for 2 days in a row."},
	} {
		target := firstCohort + "&periods=2&mode=" + c.mode
		s.play(t, []scenario{{c.mode, target, 200, shown{
			".heat thead th": "Cohort | Day 0 | " + c.columns,
			".heat .count":   c.counts,
			".answer":        lead + c.answer,
		}}})
		s.opensItsUsers(t, target+"&by=city", ".heat .count")
	}
}

func TestRetentionTables(t *testing.T) {
	t.Parallel()
	shop(t).play(t, []scenario{
		{"brackets", firstCohort + "&brackets=0,1-2", 200, shown{
			".heat thead th": "Cohort | Day 0 | Days 1–2",
			".answer":        "Of the users who did register, 75.0% came back to signin in days 1–2.",
		}},
		{"brackets in another mode", firstCohort + "&brackets=1-2&mode=streak", 400, shown{"#brackets[aria-invalid]": "1-2"}},
		{"percentages", firstCohort + "&periods=1", 200, shown{"[data-offset='1']": "75.0% 3", ".views [aria-current]": "Percentages"}},
		{"counts", firstCohort + "&periods=1&show=counts", 200, shown{"[data-offset='1']": "3 75.0%", ".views [aria-current]": "Counts"}},
		{"compact", firstCohort + "&show=compact", 200, shown{
			".heat thead th":        "Cohort | Day 1 | Day 7 | Day 30",
			".heat [data-offset]":   "75.0% 3 | · Not yet | · Not yet",
			".views [aria-current]": "Day 1, 7, 30",
		}},
		{"by", firstCohort + "&periods=1&by=city", 200, shown{
			".chart .legend li": "All users | 北京 | New York | (no value)",
			"#groups td":        "100% | 100% | 100% | 100% | 100% | 0.0%",
		}},
	})
}

func TestCompactRetentionReachesItsLastColumn(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "play", "2037-11-01", "a", "b")
	s.record(t, "play", "2037-12-01", "a")
	s.record(t, "play", "2037-12-10", "a")
	s.play(t, []scenario{
		{"day 30", "/retention?show=compact", 200, shown{".mean td": "0.0% | 0.0% | 50.0%"}},
		{"as typed", "/retention?show=Compact&unit=+DAY", 200, shown{".mean td": "0.0% | 0.0% | 50.0%"}},
	})
}

func TestRetentionGroupOpensItsCohorts(t *testing.T) {
	t.Parallel()
	s := shop(t)
	page := s.page(t, firstCohort+"&periods=2&by=city&where=vip+or+register", http.StatusOK)
	for group, counts := range map[string]string{"#group-1": "2 | 2 | 1", "#group-3": "1 | 0 | 0"} {
		s.play(t, []scenario{{group, page.Find(group+" a").AttrOr("href", ""), 200, shown{".heat .count": counts, "#groups": ""}}})
	}
}

func TestRetentionQuotesOnlyWhatAFairShareHasReached(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "register", "2037-12-01", "early")
	s.record(t, "register", "2037-12-07", "a", "b", "c", "d")
	s.record(t, "signin", "2037-12-08", "early", "a")
	const question = "/retention?start=register&return=signin&from=2037-12-01"
	s.play(t, []scenario{
		{"one of five reached day 7", question, 200, shown{
			".answer": "Of the users who did register, 20.0% came back to signin on day 1 and 0.0% on day 2.",
		}},
		{"no column is fair", question + "&brackets=Day+7", 200, shown{
			".answer": "It is too early to say: of the 5 users who did register, only 1 can be followed as far as the column “Day 7”.",
		}},
		{"the compact view", question + "&show=compact&periods=3+days", 200, shown{
			".notes li:contains(compact)": "The compact view always has the columns 1, 7 and 30, so “followed for” is not used.",
		}},
	})
}
