package web_test

import (
	"testing"
	"time"
)

func TestStickinessPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const closed = "/stickiness?from=2037-12-07&to=2037-12-09"
	s.play(t, []scenario{
		{"opens on the main event", "/stickiness", 200, shown{"#buckets tbody th": "1 day | 2 days | 4 days", "#buckets .count": "2 | 3 | 1"}},
		{"headline", closed, 200, shown{".answer": "The 6 users active in 7 – 9 Dec 2037 came on 1.8 days on average, and 33.3% came on one day only."}},
		{"nobody", "/stickiness?to=2037-12-01&from=2037-12-01", 200, shown{".answer": "Nobody was active on 1 Dec 2037. Try other days, or another event."}},
		{"mistake", "/stickiness?q=sigin", 400, shown{"#q[aria-invalid]": "sigin"}},
	})
	s.leadsToItsUsers(t, closed+"&where=vip")
	if got, want := s.csvLines(t, closed)[2], "2,3,0.5,complete"; got != want {
		t.Errorf("the CSV has %q, want %q", got, want)
	}
	s.loseDay(t, "signin", "2037-12-09")
	s.play(t, []scenario{{"lost day", "/stickiness?from=yesterday&to=yesterday", 200, shown{
		".answer": "The data for these days has expired or is lost. Choose other days.",
	}}})
}

func TestStreaksPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.play(t, []scenario{
		{"a streak that reached yesterday stands", "/streaks", 200, shown{
			"#buckets tbody th": "1 day | 2 days | 3 days | 4 days", "#buckets .count": "0 | 2 | 1 | 2 | 0 | 1 | 1 | 1",
		}},
		{"a month that is under way", "/streaks?to=2037-12", 200, shown{
			".answer": "On 10 Dec 2037, the streaks of 2 users average 3.0 days. The longest is 4 days, held by 1 user. Partial",
		}},
		{"headline", "/streaks?to=2037-12-08&from=nonsense", 200, shown{
			".answer": "On 8 Dec 2037, the streaks of 5 users average 1.6 days. The longest is 2 days, held by 3 users.",
		}},
		{"nobody", "/streaks?to=2037-12-01", 200, shown{".answer": "Nobody has a streak on 1 Dec 2037. Try other days, or another event."}},
		{"days to come", "/streaks?to=2037-12-20", 200, shown{".answer": "There is no data for these days yet. Choose earlier ones."}},
		{"mistake", "/streaks?to=soon", 400, shown{"#to[aria-invalid]": "soon"}},
	})
	s.leadsToItsUsers(t, "/streaks")
	for ago := range 31 {
		s.record(t, "read", now.AddDate(0, 0, -ago).Format(time.DateOnly), "1")
	}
	s.play(t, []scenario{{"longer than the chart", "/streaks?q=read", 200, shown{
		".cut":                            "The chart ends at 30 days. The table has the rest.",
		"#buckets tbody tr:last-child th": "31 days",
		".answer":                         "On 10 Dec 2037, the streaks of 1 user average 31.0 days. The longest is 31 days, held by 1 user. Streaks of 7 days or more are held by 1 user. Partial",
	}}})
	s.leadsToItsUsers(t, "/streaks?to=2037-12-08&where=vip")
	if got, want := s.csvLines(t, "/streaks?to=2037-12-08")[2], "2,3,0.6,complete,3,0.6"; got != want {
		t.Errorf("the CSV has %q, want %q", got, want)
	}
}
