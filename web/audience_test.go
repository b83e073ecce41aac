package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
)

func TestAudienceMenus(t *testing.T) {
	t.Parallel()
	const first = "/audience?row.verb=all&row1.verb=did&row1.name=signin"
	shop(t).play(t, []scenario{
		{"narrowing", "/audience?q=signin[ever]+and+city+%3D+北京+and+not+vip", 200, shown{
			"#narrowing .users": "6 | 3 | 2", "#narrowing .change": " | 3 fewer | 1 fewer",
		}},
		{"a group keeps its parentheses", "/audience?q=all+and+(vip+or+signin)", 200, shown{"#narrowing tbody th": "all | and (vip or signin)"}},
		{"an empty group stays", first + "&row.add=any", 200, shown{"#q": "signin", ".group [selected]": "any"}},
		{"a row is removed", first + "&row2.verb=has&row2.name=vip&remove=1", 200, shown{"#q": "vip"}},
		{"a count of days", first + "&row1.test=%3E%3D", 200, shown{"#q": "days(signin[last 30d]) >= 2", "#answer .stat-value": "4"}},
		{"a streak is worded by its last day", "/audience?q=streak(signin[last+7d])+>%3D+2", 200, shown{"[name='row1.period'] [selected]": "up to today"}},
		{"a period stays a period", first + "&row1.period=dates&row1.to=today]+or+vip[today", 400, shown{"[aria-invalid]": "today] or vip[today"}},
		{"a last day needs a first", first + "&row1.period=dates&row1.to=yesterday", 400, shown{".mistake p": "Condition 1 from: give the first day too; for one day, write it in both fields"}},
		{"a typed mistake", first + "&row2.verb=typed&row2.text=vip+vip", 400, shown{"[aria-invalid]": "vip vip", ".alert": ""}},
	})
}

func TestUntouchedMenusAskTheSameQuery(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, text := range []string{
		`not (vip or city in (北京, "New York")) and has(city) and not id in 2..5`,
		"days(signin[last 12d]) >= 2 xor first(sign*)[2037-12-07..yesterday] and all xor funnel(register, signin, 1d)",
	} {
		params := url.Values{}
		for _, control := range s.page(t, "/audience?q="+url.QueryEscape(text), 200).Find("#conditions :input[name]:not(button)").EachIter() {
			params.Add(control.AttrOr("name", ""), control.AttrOr("value", control.Find("[selected]").AttrOr("value", "")))
		}
		if got, want := s.get(t, "/audience?"+params.Encode()).Header().Get("Location"), "/audience?q="+url.QueryEscape(text); got != want {
			t.Errorf("the menus lead to %q, want %q", got, want)
		}
	}
}

func TestOverlapPage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const three = "/overlap?q=signin&q=vip&q=city+%3D+北京&to=yesterday"
	s.play(t, []scenario{
		{"first question", "/overlap", 200, shown{"#regions .users": "2 | 4 | 0"}},
		{"three sets", three, 200, shown{".venn .count": "1 | 0 | 1 | 0 | 0 | 1 | 1"}},
		{"mistake", "/overlap?q=signin&q=vipp", 400, shown{"#q-2[aria-invalid]": "vipp"}},
	})
	for _, link := range s.page(t, three, 200).Find(".venn a").EachIter() {
		href := link.AttrOr("href", "")
		if got, want := words(s.page(t, href, 200).Find("#answer .stat-value")), words(link.Find(".count")); got != want {
			t.Errorf("%s counts %s, want %s", href, got, want)
		}
	}
}

func TestSavedAudienceForms(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "active", Query: "signin"}))
	for _, c := range []struct {
		target, form string
		status       int
		at, says     string
	}{
		{"/audiences/new", "name=loyal&query=active+and+vip", 303, "", ""},
		{"/audiences/new", "name=loyal&query=vip", 409, "#name-mistake", "already a saved audience"},
		{"/audiences/new", "name=vip&query=all", 409, "#name-mistake", "tag"},
		{"/audiences/edit?name=active", "query=loyal", 400, "#query-mistake", "cannot depend on itself"},
		{"/audiences/edit?name=active", "query=" + strings.Repeat("a", 300_000), 413, "[role=alert]", "larger than"},
		{"/audiences/delete?name=active", "", 409, "#dependents", "loyal"},
		{"/audiences/delete?name=loyal", "", 303, "", ""},
		{"/audiences/delete?name=loyal", "", 404, "[role=alert]", "no saved audience"},
	} {
		r := request(t, http.MethodPost, c.target, strings.NewReader(c.form))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		answer := s.send(r)
		page, err := goquery.NewDocumentFromReader(answer.Body)
		must(t, err)
		if got := words(page.Find(c.at)); answer.Code != c.status || !strings.Contains(got, c.says) {
			t.Errorf("%s with %.40s answers %d and %q, want %d and %q", c.target, c.form, answer.Code, got, c.status, c.says)
		}
	}
	s.play(t, []scenario{{"what is left", "/audiences", 200, shown{"#audiences h3, #audiences code": "active | signin"}}})
}
