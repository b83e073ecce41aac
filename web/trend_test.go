package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

func TestTrendPage(t *testing.T) {
	t.Parallel()
	shop(t).play(t, []scenario{
		{"opens on sign-ins", "/trend", 200, shown{
			"#q [selected]":                     "signin",
			".stat-value, .stat p":              "2 | Wed 9 Dec 2037",
			"#points tr:nth-child(-n+5) .count": "1 | 2 | 5 | 4 | 0",
			"#points .badge":                    "Partial",
			".chart .legend li":                 "signin | Unfinished or partial",
			"[aria-label^=Remove]":              "",
		}},
		{"several series, and a blank one", "/trend?q=signin&q=&q=register+and+vip&from=2037-12-07&to=2037-12-08", 200, shown{
			"input#q-2":        "register and vip",
			"#q-3 [selected]":  "Add a series",
			"#points thead th": "Period | signin | register and vip",
			"#points .count":   "5 | 0 | 4 | 2",
		}},
		{"split", "/trend?by=city&from=2037-12-08&to=2037-12-08", 200, shown{
			".chart .legend li": "北京 | New York | (no value)",
			"#points .count":    "3 | 1 | 1",
			".current-values":   "Split by each user’s city today, not by what it was at the time.",
		}},
		{"top counts the users with no value", "/trend?by=city&top=2&from=2037-12-09&to=2037-12-09&q=signin[ever]", 200, shown{
			"#points thead th": "Period | 北京 | (no value)",
		}},
		{"split of nobody", "/trend?by=city&from=2037-11&to=2037-11", 200, shown{".blank h2": "No users to split by city", "#points": ""}},
		{"where", "/trend?where=vip&from=2037-12-08", 200, shown{"#where [selected]": "vip", "#points .count": "1 | 1 | 2"}},
		{"weeks open on the unfinished one when it is the first", "/trend?unit=week", 200, shown{
			".stat-value, .stat p, .stat .badge": "Partial | 6 | 7 – 13 Dec 2037",
		}},
		{"months", "/trend?unit=month&from=2037-11", 200, shown{"#points tbody th, #points .count": "December 2037 | 6 | November 2037 | 0"}},
		{"rolling", "/trend?measure=rolling-7&from=2037-12-07", 200, shown{"#points .count": "6 | 6 | 6 | 4"}},
		{"DAU/MAU", "/trend?measure=dau/mau&from=2037-12-06&to=2037-12-09", 200, shown{
			"#points .rate":                "33.3% | 83.3% | 100% | –",
			"#points tr:first-child small": "2 of 6",
			".stat-value":                  "33.3%",
		}},
		{"against the previous period", "/trend?compare=previous&from=2037-12-09", 200, shown{
			"#points .count":     "1 | 5 | 2 | 4",
			".stat p:last-child": "−50.0% against Mon 7 Dec 2037: 4",
			".chart .legend li":  "signin | Previous period | Unfinished or partial",
			"a.earlier title":    "Mon 7 Dec 2037 4 users signin, previous period | Tue 8 Dec 2037 5 users signin, previous period",
		}},
		{"not against days before the data", "/trend?compare=previous&from=2037-12-08", 200, shown{
			".stat p:last-child": "Not compared with Sun 6 Dec 2037: the data does not reach back that far.",
		}},
		{"a mistake in the second series", "/trend?q=signin&q=&q=registr", 400, shown{"#q-2[aria-invalid]": "registr", "#q-2-mistake mark": "registr"}},
		{"a rolling week", "/trend?measure=rolling-7&unit=week", 400, shown{"#measure[aria-invalid] [selected]": "Rolling 7-day users"}},
	})
}

func TestNoColourNamesTwoSeries(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, town := range "abcdefghij" {
		s.record(t, "visit", "2037-12-09", service.UserID(town))
		s.set(t, "town", string(town), service.UserID(town))
	}
	s.play(t, []scenario{{"ten towns", "/trend?q=visit&by=town&top=20&from=2037-12-09&to=2037-12-09", 200, shown{
		".chart .legend li": "a | b | c | d | e | f | g | h | 2 more",
	}}})
}

func TestTrendByHour(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	must(t, s.service.Configure(t.Context(), "signin", service.NameSettings{Hourly: new(true)}))
	s.record(t, "signin", "2037-12-09T09:30:00+08:00", "1")
	s.record(t, "signin", "2037-12-10T09:05:00+08:00", "1", "2", "3")
	s.play(t, []scenario{{"against yesterday", "/trend?unit=hour&compare=previous", 200, shown{
		"[data-period='2037-12-10T09'] :not(td, a, .badge)": "Thu 10 Dec 2037, 09:00 | 3 | 1",
		"[data-period='2037-12-10T13'] .badge":              "Not yet",
	}}})
	s.opensItsUsers(t, "/trend?unit=hour&compare=previous", "#points a .count")
}

func TestTrendOfOldData(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "play", "2016-04-27", "a", "b")
	s.record(t, "pay", "2016-04-28", "a")
	s.play(t, []scenario{{"covers every series", "/trend?q=play&q=pay", 200, shown{"#points .count": "0 | 1 | 2 | 0"}}})
}

func TestRemovingASeriesKeepsTheRest(t *testing.T) {
	t.Parallel()
	s := shop(t)
	page := s.page(t, "/trend?q=signin&q=register&unit=week&where=vip", http.StatusOK)
	s.play(t, []scenario{{"the first is removed", s.ask(t, page, "[aria-label='Remove series 1']", url.Values{"unit": {"month"}}), 200, shown{
		"[data-term=q] dd, [data-term=where] dd, #unit [selected]": "month | register | vip",
	}}})
}

func TestTrendNumbersOpenTheirUsers(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, params := range []string{
		"q=signin&q=first(signin)&by=city&compare=previous",
		"measure=dau/wau&where=vip",
		"q=signin+and+not+register&measure=rolling-30",
		"unit=week&by=city",
	} {
		s.opensItsUsers(t, "/trend?from=2037-12-09&"+params, "#points .count")
	}
}

func TestTrendAndOverviewAsCSV(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for target, want := range map[string]string{
		"/trend?q=signin&q=register&from=2037-12-08&to=2037-12-08": "period,signin,register,state 2037-12-08,5,2,complete",
		"/?from=2037-12-09&to=2037-12-09": "period,users,state,unit,from,to 2037-12-09,2,complete,day,2037-12-09,2037-12-09 " +
			"2037-W49,0,complete,week,2037-11-30,2037-12-06 2037-W50,6,complete,week,2037-12-07,2037-12-09 " +
			"2037-11,0,complete,month,2037-11-01,2037-11-30 2037-12,6,complete,month,2037-12-01,2037-12-09",
	} {
		file := s.get(t, s.page(t, target, http.StatusOK).Find("a.csv").AttrOr("href", "")).Body.String()
		if got := strings.Join(strings.Fields(strings.TrimPrefix(file, "\uFEFF")), " "); got != want {
			t.Errorf("the CSV of %s is\n%s, want\n%s", target, got, want)
		}
	}
}

// opensItsUsers follows the link around each of a page's numbers, and expects that count.
func (s *site) opensItsUsers(t *testing.T, target, selector string) {
	t.Helper()
	numbers := s.page(t, target, http.StatusOK).Find(selector)
	if numbers.Length() == 0 {
		t.Fatalf("%s has no %s", target, selector)
	}
	for _, number := range numbers.EachIter() {
		href := number.Closest("a").AttrOr("href", "")
		if got := words(s.page(t, href, http.StatusOK).Find("#answer .stat-value")); got != words(number) {
			t.Errorf("%s on %s leads to %s, which counts %s", words(number), target, href, got)
		}
	}
}
