package web_test

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"rollcall/service"
	"rollcall/service/report"
	"rollcall/views/paths"
)

func TestTheLineOverAnAnswerStatesTheDaysThatWereCounted(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "recent", Query: "signin[last 3d]"}))
	const dates, october, recent = "[data-term=dates] dd", "&from=2037-10&to=2037-10", "8 – 10 Dec 2037"
	s.play(t, []scenario{
		{"own period", "/audience?q=signin[2037-11]", 200, shown{dates: "1 – 30 Nov 2037"}},
		{"audience", "/audience?q=recent" + october, 200, shown{dates: recent, "#range": recent}},
		{"tag", "/members?q=vip" + october, 200, shown{dates: "10 Dec 2037", "[data-term=values-on]": ""}},
		{"both", "/trend?q=signin&where=recent" + october, 200, shown{dates: "1 – 31 Oct 2037", "[data-term=own-periods] dd": recent}},
		{"figures before the chart", "/?from=today", 200, shown{dates: "10 Dec 2037", "[data-term=figures] dd": "1 – 9 Dec 2037"}},
		{"figures within the chart", "/", 200, shown{"[data-term=figures]": ""}},
		{"a tag on past days", "/lifecycle?where=vip", 200, shown{"[data-term=values-on] dd": "10 Dec 2037"}},
		{"the first week", "/lifecycle?q=signin&unit=week&from=today", 200, shown{
			".answer": "Active users, 7 – 13 Dec 2037: 6. Partial",
			".unlike": "Not compared with 30 Nov – 6 Dec 2037: the later period is not finished.",
		}},
	})
	reports := report.New(s.service)
	saved, err := reports.Create(t.Context(), "ann", report.Definition{Heading: report.Heading{Title: "Recent"}, Analysis: "count", Params: "q=recent[2037-11]" + october})
	must(t, err)
	for _, frozen := range []bool{false, true} {
		link, err := reports.Share(t.Context(), "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{Frozen: frozen})
		must(t, err)
		s.play(t, []scenario{{"link", paths.SharedLink(link.Token), 200, shown{dates: recent}}})
	}
}

func TestAnAnswerDoesNotNameDaysThatItIsNotAbout(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "monday", Query: "signin[2037-12-07]"}))
	s.play(t, []scenario{
		{"breakdown", "/breakdown?q=monday&by=city", 200, shown{
			".answer": "Of the 4 users counted, the largest group is city = 北京, with 2 users or 50.0%.",
		}},
		{"funnel", "/funnel?step=monday&step=signin[2037-12-09]&to=2037-12-09&from=2037-12-09&window=0", 200, shown{
			".answer": "Of the 4 users who did monday, 25.0% reached signin[2037-12-09] on the same day.",
		}},
		{"overlap", "/overlap?q=monday&q=vip", 200, shown{".overlap .small": "The circles are not to scale."}},
		{"overview", "/overview?q=monday", 200, shown{".stat-label": "Users", ".stat-value": "4", ".under-way": ""}},
		{"trend", "/trend?q=monday", 200, shown{".stat-value": "4", ".stat p:last-child": "The same in every period"}},
	})
}

func TestAFilterThatTakesInTodayDoesNotMakeTodayTheHeadline(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const recent = "&where=signin[last+30d]"
	s.play(t, []scenario{{"lifecycle", "/lifecycle?q=signin&unit=day" + recent, 200, shown{
		".answer": "Active users fell by 3 on 9 Dec 2037, against the day before. Partial",
	}}})
	wantShown(t, s.get(t, "/retention?start=register&return=signin"+recent), http.StatusOK, ".notes", "End that period yesterday")
}

func TestSavingSaysThatThePageFixedTheDates(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "promo", "2037-12-07", "1")
	for follow, want := range map[string]string{"false": "from=2037-12-07&q=promo&to=2037-12-07", "true": "q=promo"} {
		form := s.page(t, s.onward(t, "/?q=promo", "#save-report"), http.StatusOK).Find("main form").Last()
		if form.Find("#fixed-dates .notice, #fixed-dates [name=follow]").Length() != 2 {
			t.Errorf("the form offers no choice about the dates: %s", words(form))
		}
		saved := s.sendForm(t, form, url.Values{"title": {"Mine"}, "follow": {follow}})
		if got := decode[report.Report](t, s.call(t, "GET "+saved, ""), http.StatusOK).Params; got != want {
			t.Errorf("with follow=%s the report asks %s, want %s", follow, got, want)
		}
		again := s.page(t, saved+"/edit?"+url.Values{"params": {"q=promo&to=2037-12-07"}, "following": {"q=promo"}}.Encode(), http.StatusOK)
		if ticked := again.Find("[name=follow]").Is("[checked]"); strconv.FormatBool(ticked) != follow {
			t.Errorf("a report saved with follow=%s is saved again with %t", follow, ticked)
		}
	}
	s.play(t, []scenario{{"typed dates", s.onward(t, "/?q=promo&to=2037-12-07", "#save-report"), 200, shown{"#fixed-dates": ""}}})
}
