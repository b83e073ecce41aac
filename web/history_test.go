package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

func TestAPageFollowsTheDataOnlyWhenAllOfItHasStopped(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "promo", "2037-11-02", "1", "2")
	s.record(t, "promo", "2037-11-03", "3")
	s.record(t, "sale:a", "2037-11-01", "1")
	for _, a := range []service.Audience{{Name: "active", Query: "signin"}, {Name: "outer", Query: "active or vip"}, {Name: "tempted", Query: "promo or sale:*"}} {
		must(t, s.service.SaveAudience(t.Context(), a))
	}
	const today, promo = "10 Dec 2037", "2 – 3 Nov 2037"
	for _, c := range []struct{ q, where, dates string }{
		{"active and not promo[ever]", "", today},
		{"outer and promo", "", today},
		{"promo", "active", today},
		{"promo and not signin", "", today},
		{"vip and not promo", "", today},
		{"vip and days(promo) = 0", "", today},
		{"promo", "", promo},
		{"vip", "promo", promo},
		{"promo and signin[last 7d]", "", promo},
		{"promo and not sale:*", "", promo},
		{"tempted", "", "1 – 3 Nov 2037"},
	} {
		page := s.page(t, "/breakdown?"+url.Values{"q": {c.q}, "where": {c.where}, "by": {"city"}}.Encode(), http.StatusOK)
		dates, notice := words(page.Find("[data-term=dates] dd")), words(page.Find(".notice"))
		if dates != c.dates || (notice == "") != (dates == today) {
			t.Errorf("%s among %q is shown for %s with the notice %q, want %s", c.q, c.where, dates, notice, c.dates)
		}
	}
	s.play(t, []scenario{
		{"the count is the API's", "/audience?q=active+and+not+promo[2037-11-03]", 200, shown{"#answer .stat-value": "1", ".notice": ""}},
		{"a period of its own", "/audience?q=vip+and+promo[ever]", 200, shown{"[data-term=dates] dd": "2 Nov – 10 Dec 2037", ".notice": ""}},
		{"the return event is alive", "/retention?start=promo&return=signin", 200, shown{".notice": ""}},
	})
	for _, link := range s.page(t, "/?q=promo", http.StatusOK).Find("a.csv, #save-report").EachIter() {
		if href, _ := url.QueryUnescape(link.AttrOr("href", "")); !strings.Contains(href, "from=2037-11-02") || !strings.Contains(href, "to=2037-11-03") {
			t.Errorf("%s is not about the days shown", href)
		}
	}
}

func TestPagesAboutOneDayOpenOnALogThatEndedThreeDaysAgo(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "play", "2037-12-06", "a", "b")
	s.record(t, "play", "2037-12-07", "a", "b", "c")
	s.record(t, "live", "2037-12-10", "a")
	s.set(t, "city", "北京", "a")
	const oneDay = "The data ends on 7 Dec 2037, so that is the day shown."
	s.play(t, []scenario{
		{"overview", "/?q=play", 200, shown{
			".stat:first-child > *": "Mon 7 Dec 2037 | 3 | +50.0% against 6 Dec 2037: 2",
			".notice":               "The data ends on 7 Dec 2037, so the range ends there too.",
			".under-way":            "",
		}},
		{"streaks", "/streaks?q=play", 200, shown{".answer a": "3 users | 2 users", ".notice": oneDay}},
		{"streaks among live users", "/streaks?q=play&where=live", 200, shown{".notice": oneDay}},
		{"breakdown", "/breakdown?q=play", 200, shown{".lane-figure": "2 | 1", ".notice": oneDay, ".notes li:contains('is blank')": ""}},
		{"audience", "/audience?q=play", 200, shown{"#answer .stat-value": "3", ".notice": oneDay, ".notes": ""}},
		{"members", "/members?q=play", 200, shown{".stat-value": "3", ".notice:not(.holdout-advice)": oneDay}},
		{"overlap", "/overlap?q=play&q=city=北京", 200, shown{"[data-term=dates] dd": "7 Dec 2037", ".notice": oneDay}},
		{"a range shows the silence", "/trend?q=play&from=2037-12-07", 200, shown{"#points .count": "0 | 0 | 0 | 3", ".notice": ""}},
	})
}
