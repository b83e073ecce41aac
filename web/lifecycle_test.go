package web_test

import "testing"

func TestLifecyclePage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "signin", "2037-12-09", "4")
	s.play(t, []scenario{
		{"opens on the last complete day", "/lifecycle", 200, shown{
			".answer":                           "Active users fell by 2 on 9 Dec 2037, against the day before.",
			".stat-label":                       "New | Returning | Resurrected | Dormant",
			".stat-value":                       "0 | 2 | 1 | 3",
			".stat:last-child p":                "Active in the day before, but not in this one.",
			"[data-period='2037-12-08'] .count": "2 | 3 | 0 | 1",
			"#stages .badge":                    "Partial",
		}},
		{"by week", "/lifecycle?unit=week&from=today", 200, shown{"#stages tbody th": "7 – 13 Dec 2037 Partial", "#stages .count": "6 | 0 | 0 | 0"}},
		{"days to come", "/lifecycle?from=2037-12-11&to=2037-12-12", 200, shown{"#stages .count": "– | – | – | – | – | – | – | –", "#stages .badge": "Not yet | Not yet"}},
		{"no event", "/lifecycle?q=vip", 400, shown{"#q[aria-invalid]": "vip"}},
		{"unknown unit", "/lifecycle?unit=year", 400, shown{"#unit[aria-invalid] [selected]": "year"}},
	})
	s.leadsToItsUsers(t, "/lifecycle?from=2037-12-07")
	s.leadsToItsUsers(t, "/lifecycle?from=2037-12-08&where=vip")
	if got, want := s.csvLines(t, "/lifecycle?from=yesterday")[1], "2037-12-09,0,2,1,3,complete"; got != want {
		t.Errorf("the CSV begins with %q, want %q", got, want)
	}
	s.loseDay(t, "signin", "2037-12-09")
	s.play(t, []scenario{{"lost day", "/lifecycle?from=yesterday&to=yesterday", 200, shown{".stat-value": "– | – | – | –", "a.mark": ""}}})
}
