package web_test

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
)

// ask submits the question on a page as a browser without scripts does, after some changes,
// and returns the address at which that ends. button is a selector.
func (s *site) ask(t *testing.T, page *goquery.Document, button string, changes url.Values) string {
	t.Helper()
	form, pressed, values := page.Find("form#question"), page.Find(button).First(), url.Values{}
	if form.Length() != 1 || pressed.Length() != 1 {
		t.Fatalf("the page lacks its form or %s", button)
	}
	for _, field := range form.Find("input[name], select[name], textarea[name]").AddSelection(pressed.Filter("[name]")).EachIter() {
		value := field.AttrOr("value", "")
		if field.Is("textarea") {
			value = strings.ReplaceAll(field.Text(), "\n", "\r\n")
		} else if field.Is("select") {
			value = field.Find("[selected]").AttrOr("value", field.Find("option").AttrOr("value", ""))
		}
		values.Add(field.AttrOr("name", ""), value)
	}
	maps.Copy(values, changes)
	target := form.AttrOr("action", "") + "?" + values.Encode()
	for {
		answer := s.get(t, target)
		if answer.Code != http.StatusSeeOther {
			return target
		}
		target = answer.Header().Get("Location")
	}
}

func TestARangeKeepsUnsentChoices(t *testing.T) {
	t.Parallel()
	s := till(t)
	for _, path := range analysisPages(false) {
		page := s.page(t, path, 200)
		if page.Find("[aria-label=Ranges]").Length() == 0 {
			continue
		}
		got := s.ask(t, page, "[aria-label=Ranges] :contains('7 days')", url.Values{"where": {"vip"}, "from": {"2037-01-01"}})
		if !strings.Contains(got, "from=today-6d") || !strings.Contains(got, "where=vip") || strings.Contains(got, "set=") || strings.Contains(got, "=&") {
			t.Errorf("7 days on %s leads to %s", path, got)
		}
		if current := words(s.page(t, got, 200).Find("[aria-label=Ranges] [aria-current]")); current != "7 days" {
			t.Errorf("%s marks %q", got, current)
		}
		if first := page.Find("#question").Find("input[type=submit], button:not([type])").First(); first.Is("[name]") {
			t.Errorf("Enter on %s presses %q", path, words(first))
		}
	}
}

func TestButtonsChangeWhatTheFormHolds(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const funnel = "/funnel?step=register&step=signin&step=signin"
	unsent := url.Values{"step": {"register", "signin", "vip", ""}, "window": {"3"}}
	for _, c := range []struct {
		from, button string
		changes      url.Values
		want         string
	}{
		{funnel, "[aria-label='Remove step 2']", unsent, "/funnel?step=register&step=vip&window=3"},
		{funnel, "[aria-label='Move up step 3']", unsent, "/funnel?step=register&step=vip&step=signin&window=3"},
		{"/trend?q=signin&q=register", "[aria-label^='Remove']", url.Values{"where": {"vip"}}, "q=register&unit=day&where=vip"},
		{"/retention", ".views :contains('Counts')", url.Values{"periods": {"2"}}, "periods=2&return=signin&show=counts&"},
		{"/overview?q=signin", ".presets :contains('All data')", url.Values{"q": {"register"}}, "/?from=2037-12-07&q=register&to=2037-12-08"},
	} {
		if got := s.ask(t, s.page(t, c.from, 200), c.button, c.changes); !strings.Contains(got, c.want) {
			t.Errorf("%s on %s leads to %s, want %s", c.button, c.from, got, c.want)
		}
	}
	s.play(t, []scenario{
		{"no such step", "/funnel?step=register&step=signin&drop=step%3D9", 200, shown{".lane-name": "1. register | 2. signin"}},
		{"no place", "/funnel?drop=step%3D-1", 400, nil},
		{"unreadable", "/funnel?set=%25", 400, nil},
	})
}

func TestAudienceTakesWhicheverWasChanged(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const count, run = "#conditions .primary", "#text button"
	page := s.page(t, "/audience?q=signin%0Aand+vip&draft=kept", 200)
	text, menus := url.Values{"q": {"register"}, "to": {"yesterday"}}, url.Values{"row2.verb": {"lacks"}, "where": {"all"}}
	for _, button := range []string{count, run} {
		if got, want := s.ask(t, page, button, text), "/audience?draft=kept&q=register&to=yesterday"; got != want {
			t.Errorf("%s after a change to the text leads to %s, want %s", button, got, want)
		}
		if got, want := s.ask(t, page, button, menus), "/audience?draft=kept&q=signin+and+not+vip&where=all"; got != want {
			t.Errorf("%s after a change to the menus leads to %s, want %s", button, got, want)
		}
	}

	both := s.page(t, s.ask(t, page, count, url.Values{"q": {"register"}, "row2.verb": {"lacks"}}), 400)
	if got := words(both.Find("#q-mistake")); !strings.Contains(got, "both changed") {
		t.Errorf("a change to both says %q", got)
	}
	for button, want := range map[string]string{count: "q=signin+and+not+vip", run: "q=register"} {
		if got := s.ask(t, both, button, nil); !strings.HasSuffix(got, want) {
			t.Errorf("%s then leads to %s, want %s", button, got, want)
		}
	}
}

func TestASavedAudienceKeepsTheDatesOfItsCount(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "active", Query: "signin"}))
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "joined", Query: "register[ever]"}))
	for asked, want := range map[string]string{
		"q=signin":                                     "signin",
		"q=signin&to=yesterday":                        "signin[yesterday]",
		"q=vip+and+joined&to=yesterday":                "vip and joined",
		"q=active&where=not+vip&from=today-2d":         "active[today-2d..today] and not vip",
		"q=all&where=sign*&to=2037-12-08":              "all and sign*[2037-12-08]",
		"q=days(signin)>=2&from=2037-12-08":            "days(signin[2037-12-08..today]) >= 2",
		"q=streak(active)>=2&to=2037-12-08":            "streak(active[2037-12-08]) >= 2",
		"q=funnel(register,signin)&to=today-3d":        "funnel(register, signin, 14d)[today-3d]",
		"q=signin&from=last+3d&to=yesterday":           "signin[last 3d..yesterday]",
		"q=first(signin)+or+joined&to=today-2d":        "first(signin)[today-2d] or joined",
		"q=signin&to=yesterday&editing=active":         "signin[yesterday]",
		"q=not+signin[today]+and+active&to=2037-12-07": "not signin[today] and active[2037-12-07]",
	} {
		page := s.page(t, "/audience?"+asked, 200)
		link, err := url.Parse(page.Find(".onward a[href^='/audiences/']").AttrOr("href", ""))
		must(t, err)
		saved := link.Query().Get("query")
		if saved != want {
			t.Errorf("%s is saved as %s, want %s", asked, saved, want)
		}
		const figure = "#answer .stat-value"
		if got, want := words(s.page(t, "/audience?q="+url.QueryEscape(saved), 200).Find(figure)), words(page.Find(figure)); got != want {
			t.Errorf("%s counts %s, and %s counts %s", saved, got, asked, want)
		}
	}
	if got := s.onward(t, "/audience?q=signin&to=yesterday&draft=kept", ".onward a:contains('without the dates')"); got != "/audiences/new?draft=kept&query=signin" {
		t.Errorf("saving without the dates leads to %s", got)
	}
}

func TestAMistakeTakesTheFocus(t *testing.T) {
	t.Parallel()
	s := till(t)
	s.assignVariants(t)
	for _, path := range analysisPages(false) {
		if got := s.page(t, path+"?id=1&to=soon", 400).Find("[autofocus]"); got.Length() != 1 || !got.Is("#to") {
			t.Errorf("%s focuses %q", path, words(got))
		}
	}
	s.play(t, []scenario{{"in the query", "/audience?q=sigin", 400, shown{"textarea[autofocus]": "sigin"}}})
}

func TestIgnoredParametersAreNoted(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	s.assignVariants(t)
	for _, a := range service.Analyses() {
		params := service.Params(a.Sample())
		foreign := "window"
		if a.Name == "funnel" || a.Name == "experiment" {
			foreign = "brackets"
		}
		want := "The parameter " + foreign + " was ignored, because this route does not take it."
		for value, noted := range map[string]bool{"3": true, "": false} {
			params.Set(foreign, value)
			answer := s.get(t, "/api/v1/"+a.Name+"?"+params.Encode())
			notes := decode[struct{ Notes []string }](t, answer, 200).Notes
			if slices.Contains(notes, want) != noted || slices.Contains(answer.Header().Values("Rollcall-Note"), want) != noted {
				t.Errorf("%s with %s=%s has the notes %q and the headers %v", a.Name, foreign, value, notes, answer.Header())
			}
		}
	}
	for _, path := range analysisPages(false) {
		if got := words(s.page(t, path+"?id=1&form=today", 200).Find(".notes")); !strings.Contains(got, `the parameter "form", which this page ignored`) {
			t.Errorf("%s has the notes %q", path, got)
		}
	}
	const notes = ".notes li:contains('address')"
	s.play(t, []scenario{
		{"repeated", "/audience?q=vip&q=all", 200, shown{notes: `The address gives "q" several times, and only the first was used.`, "#q": "vip"}},
		{"the page's own", "/audience?row.verb=all&row.add=any&editing=x&report=gone&blank=&_=1", 200, shown{notes: ""}},
		{"many", "/trend?a=1&b=1&c=1&d=1&e=1&f=1&g=1", 200, shown{notes + ":nth-last-child(1)": "More parameters of the address were ignored."}},
	})
}
