package web_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rollcall/service"
)

// recordSpan records an event for the users from one id to another, both included.
func (s *site) recordSpan(t *testing.T, event, day string, first, last int) {
	t.Helper()
	var events []service.Event
	for id := first; id <= last; id++ {
		events = append(events, service.Event{Event: event, User: service.UserID(strconv.Itoa(id)), Time: day})
	}
	_, err := s.service.Record(t.Context(), events...)
	must(t, err)
}

func TestFunnelByADimension(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	var updates []service.UserUpdate
	for _, group := range []struct {
		channel              *string
		first, users, buyers int
	}{{new("ads"), 1000, 200, 20}, {new("mail"), 2000, 100, 40}, {new("shop"), 3000, 150, 18}, {new("radio"), 4000, 2, 2}, {nil, 5000, 100, 10}} {
		s.recordSpan(t, "view", "2037-12-01", group.first, group.first+group.users-1)
		s.recordSpan(t, "pay", "2037-12-02", group.first, group.first+group.buyers-1)
		for id := range group.users {
			updates = append(updates, service.UserUpdate{User: service.UserID(strconv.Itoa(group.first + id)), Dimensions: map[string]*string{"channel": group.channel}})
		}
	}
	must(t, s.service.UpdateUsers(t.Context(), updates...))
	const (
		params = "step=view&step=pay&from=2037-12-01&to=2037-12-01&window=1"
		funnel = "/funnel?" + params + "&by=channel"
		whole  = " Of the 552 users who did view on 1 Dec 2037, 16.3% reached pay within 1 day."
		all    = "Of the groups shown that have 100 users or more, conversion is highest for channel = mail, at 40.0%, and lowest for no channel, at 10.0%." + whole
		names  = "#conversions tbody th"
	)
	s.play(t, []scenario{
		{"a tiny group is not crowned", funnel, 200, shown{
			".answer":                               all,
			names:                                   "All users | ads | shop | mail | (no value) | radio",
			"#conversions tbody tr:nth-child(2) td": "200 | 10.0% 20 180 dropped out",
		}},
		{"the largest", funnel + "&top=2", 200, shown{
			".answer":           "Of the groups shown, conversion is highest for channel = shop, at 12.0%, and lowest for channel = ads, at 10.0%. A gap of that size could be chance." + whole,
			".chart .legend li": "All users | ads | shop",
		}},
		{"alike", funnel + "&only=ads&only=(no+value)", 200, shown{".answer": "Of the groups shown, conversion is the same in each, at 10.0%." + whole}},
		{"too few", funnel + "&only=radio&only=ads", 200, shown{
			".answer": "It takes two groups of 100 users or more to say which converts best." + whole, names: "All users | ads | radio",
		}},
		{"one", funnel + "&only=mail", 200, shown{".answer": "For channel = mail, conversion is 40.0%." + whole}},
		{"a chosen group of nobody", funnel + "&only=mail&only=ads&where=channel+%3D+ads", 200, shown{names: "All users | ads | mail", ".mark.gap title": "2. pay 0 users mail"}},
		{"no such dimension", "/funnel?" + params + "&by=chanel", 400, shown{"#by[aria-invalid] [selected]": "chanel"}},
	})
	s.opensCounts(t, funnel+"&top=2", "#conversions a", 0)
	s.opensCounts(t, funnel+"&top=2", "a.mark", 3)

	want := []string{"\ufeffchannel,step,count,rate,of the step before,dropped,state", "(all),view,552,1,1,,complete", "mail,view,100,1,1,,complete", "mail,pay,40,0.4,0.4,60,complete"}
	if got := s.csvLines(t, funnel+"&only=mail"); !slices.Equal(slices.Delete(got, 2, 3), want) {
		t.Errorf("the CSV is %q, want %q", got, want)
	}
	if plain := s.get(t, "/api/v1/funnel?"+params).Body.String(); strings.Contains(plain, `"groups"`) || strings.Contains(plain, `"by"`) {
		t.Errorf("a funnel that is not split gives %s", plain)
	}
	report := s.toShare(t, "By channel", "funnel", params+"&by=channel")
	wantShown(t, s.get(t, s.link(t, report, `{"frozen":true}`).path()), http.StatusOK, ".answer", all)
	wantShown(t, s.get(t, s.link(t, s.boardToShare(t, report), `{}`).path()), http.StatusOK, ".conversions tbody th", "All users | ads | shop | mail")
}

func TestFunnelByAPropertyFiltersOnlyItsFirstStep(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, order := range [][2]string{{"1", "ios"}, {"1", "web"}, {"2", "ios"}} {
		s.recordAmount(t, "secret-event", "2037-12-09", order[0], "revenue", "5", `{"platform":"`+order[1]+`"}`)
	}
	s.record(t, "share", "2037-12-09", "1")
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "buyers", Query: "secret-event"}))
	const params = "step=buyers&step=share&from=2037-12-09&to=2037-12-09&window=0&by={platform}"
	s.play(t, []scenario{
		{"a user is in both groups", "/funnel?" + params, 200, shown{
			"#conversions tbody th": "All users | ios | web",
			"#conversions td":       "2 | 50.0% 1 1 dropped out | 2 | 50.0% 1 1 dropped out | 1 | 100% 1 0 dropped out",
		}},
		{"the first step lacks it", "/funnel?step=signin&step=buyers&by={platform}", 400, shown{"#by[aria-invalid] [selected]": "{platform}"}},
	})
	s.opensCounts(t, "/funnel?"+params, "#conversions a", 0)
	report := s.toShare(t, "By platform", "funnel", params)
	for _, sharing := range []string{`{}`, `{"frozen":true}`} {
		path := s.link(t, report, sharing).path()
		s.givesNothingAway(t, path, report.ID)
		s.givesNothingAway(t, path+"/1.csv", report.ID)
	}
}

// opensCounts wants each link to count the users whose number begins a line of its text.
func (s *site) opensCounts(t *testing.T, target, selector string, line int) {
	t.Helper()
	links := s.page(t, target, http.StatusOK).Find(selector)
	if links.Length() == 0 {
		t.Fatalf("%s has no %s", target, selector)
	}
	for _, link := range links.EachIter() {
		want, href := strings.Fields(strings.Split(strings.TrimSpace(link.Text()), "\n")[line])[0], link.AttrOr("href", "")
		if got := words(s.page(t, href, http.StatusOK).Find("#answer .stat-value")); got != want {
			t.Errorf("%s on %s leads to %s, which counts %s", want, target, href, got)
		}
	}
}
