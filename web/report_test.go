package web_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"rollcall/service"
	"rollcall/service/report"
	"rollcall/views/layout"
	savedview "rollcall/views/saved"
)

// keepQuestion saves a report that runs daily, and returns its id.
func (s *site) keepQuestion(t *testing.T, title, analysis, params string) string {
	t.Helper()
	saved, err := report.New(s.service).Create(t.Context(), title, report.Definition{
		Heading: report.Heading{Title: title, Description: title}, Analysis: analysis, Params: params,
		Schedule: &report.Schedule{Every: "day", At: "09:00"},
	})
	must(t, err)
	return saved.ID
}

// firstRun is 09:00 on the day after now, in Unix seconds.
const firstRun = "2144106000"

func (s *site) runTomorrow(t *testing.T) {
	t.Helper()
	later := s.peer(t, service.Config{Now: func() time.Time { return now.Add(24 * time.Hour) }})
	must(t, report.New(later.service).RunDue(t.Context()))
}

// sendForm submits a form's fields as they stand, but for some changes, and returns where that leads.
func (s *site) sendForm(t *testing.T, form *goquery.Selection, changes url.Values) string {
	t.Helper()
	values := url.Values{}
	for _, field := range form.Find("input[name]:not([type=submit]), textarea[name], select[name]").EachIter() {
		values.Add(field.AttrOr("name", ""), field.AttrOr("value", field.Find("[selected]").AttrOr("value", field.Filter("textarea").Text())))
	}
	maps.Copy(values, changes)
	if action := form.AttrOr("action", ""); form.AttrOr("method", "") == "" {
		return action + "?" + values.Encode()
	}
	answer := s.press(t, form.AttrOr("action", ""), values.Encode())
	if answer.Code != http.StatusSeeOther {
		t.Fatalf("the form with %v answers %d", values, answer.Code)
	}
	return answer.Header().Get("Location")
}

func (s *site) onward(t *testing.T, from, link string) string {
	t.Helper()
	href, found := s.page(t, from, http.StatusOK).Find(link).Attr("href")
	if !found {
		t.Fatalf("%s has no %s", from, link)
	}
	return href
}

func TestEveryPageSavesItsQuestionAndTakesItBack(t *testing.T) {
	t.Parallel()
	s := till(t)
	s.assignVariants(t)
	for _, path := range analysisPages(true) {
		t.Run(path, func(t *testing.T) {
			form := func(target string) *goquery.Selection {
				return s.page(t, target, http.StatusOK).Find("main form").Last()
			}
			saved := s.sendForm(t, form(s.onward(t, path, "#save-report")), url.Values{"title": {"Mine"}})
			const figures = ".stat-value, .answer"
			if got, want := words(s.page(t, saved, 200).Find(figures)), words(s.page(t, path, 200).Find(figures)); got != want || got == "" {
				t.Errorf("the report shows %q, and the page %q", got, want)
			}

			changed := s.sendForm(t, form(s.onward(t, saved, "#reopen")), url.Values{"q": {"register"}, "to": {"today-1d"}})
			if path != "/streaks" && path != "/audience" {
				changed = s.get(t, s.sendForm(t, form(changed), url.Values{"set": {"from=today-6d&to=today"}})).Header().Get("Location")
				changed = s.sendForm(t, form(changed), url.Values{"to": {"today-1d"}})
			}
			if back := s.sendForm(t, form(s.onward(t, changed, "#save-back")), nil); back != saved {
				t.Errorf("the changed question went to %s, want %s", back, saved)
			}
			stored := decode[report.Report](t, s.call(t, "GET "+saved, ""), http.StatusOK)
			if stored.Version != 2 || !strings.Contains(stored.Params, "to=today-1d") || strings.Contains(stored.Params, "2037") {
				t.Errorf("version %d has %s, want a relative range", stored.Version, stored.Params)
			}
		})
	}
}

func TestReportsAreEditedCopiedAndDeleted(t *testing.T) {
	t.Parallel()
	s := shop(t)
	path := "/reports/" + s.keepQuestion(t, "Signed in", "count", "q=signin&from=today-2d")
	const question = "analysis=count&params=q%3Dregister%26from%3Dtoday-9d&"
	s.walk(t, []step{
		{path, "", 200, shown{"h1": "Signed in", ".stat-value": "5", "#history .card-head p": "Every day at 09:00, keeping 30 runs. The next is on 11 Dec 2037, 09:00."}},
		{path + "/edit", question + "version=1&title=A&schedule.every=day&schedule.keep=lots", 400, shown{"[aria-invalid]": "lots", "#title": "A"}},
		{path + "/edit", question + "version=1&title=A&schedule.every=month&schedule.on=32", 400, shown{"[aria-invalid]": "32"}},
		{path + "/edit", question + "version=1&title=First&schedule.every=week&schedule.weekday=7", 303, shown{
			"#history .card-head p": "Every Sunday at 09:00, keeping 30 runs. The next is on 13 Dec 2037, 09:00.",
		}},
		{path + "/edit", question + "version=1&title=Second", 409, shown{"#title": "Second", "#theirs strong": "First", "#save[value='2']": "Replace their version"}},
		{path + "/edit", question + "version=1&replaces=2&title=Second", 303, shown{"h1": "Second", ".stat-value": "6", "#history": ""}},
		{path + "/copy", "x=1", 303, shown{"h1": "Second (copy)"}},
		{"/reports?q=COPY+register", "", 200, shown{"#reports a": "Second (copy)"}},
		{path + "/delete", "", 200, shown{"form.card h2": "Delete Second?"}},
		{path + "/delete", "x=1", 303, shown{"#reports a": "Second (copy)"}},
		{path, "", 404, nil},
		{path + "/edit", question + "version=3&title=Late", 404, shown{"#title": "Late"}},
		{"/reports/new?analysis=members&params=q%3Dall", "", 400, nil},
	})
}

func TestRunsStayFrozenAndFailuresShow(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "loyal", Query: "vip"}))
	good, bad := "/reports/"+s.keepQuestion(t, "Good", "count", "q=signin&from=today-2d"), "/reports/"+s.keepQuestion(t, "Bad", "count", "q=loyal")
	must(t, s.service.DeleteAudience(t.Context(), "loyal"))
	s.runTomorrow(t)
	s.record(t, "signin", "2037-12-10", "9")
	s.walk(t, []step{
		{good, "", 200, shown{".stat-value": "6", "#history tbody th": "11 Dec 2037, 09:00"}},
		{good + "/runs/" + firstRun, "", 200, shown{".stat-value": "2", ".stat-value a": ""}},
		{good + "/runs/1", "", 404, nil},
		{bad, "", 200, shown{"#schedule-failure strong": "The last scheduled run failed.", "#history .badge": "Failed"}},
		{"/reports", "", 200, shown{"#reports h3:has(.missing)": "Bad Schedule failed"}},
	})
	if csv := s.get(t, s.onward(t, good, "#history .csv")).Body.String(); !strings.Contains(csv, "2,6,") {
		t.Errorf("the run's CSV is %q, want 2 of 6 users", csv)
	}
}

const markup = `<b>签到</b> "a" & <i>`

// everyAnswer saves questions of every analysis, with markup in all their names.
func everyAnswer(t *testing.T, s *site) (layout report.Layout) {
	s.record(t, markup, "2037-12-08", "1", "2")
	s.record(t, markup, "2037-12-09", "1")
	s.set(t, "plan", markup, "1")
	s.recordOrders(t)
	const quoted = `"<b>签到</b> \"a\" & <i>"`
	q := url.QueryEscape(quoted)
	// These draw more than the samples do, or put the markup where the samples have none.
	further := map[string][]string{
		"trend":     {"by=plan&q=" + q, "q=signin&measure=dau/wau&compare=previous", "q=signin&compare=previous&metric=sum(order,revenue)/users(" + q + ")"},
		"retention": {"by=plan&start=" + q, "start=register&show=compact", "by=plan&metric=sum(order,revenue)&start=" + q},
		"breakdown": {"by=plan&q=" + q, "by=plan&by=city&q=all", "by=plan&by={platform}&metric=sum(order,revenue)"},
		"drivers":   {"start=register&offset=1&event=signin&event=" + q},
		"funnel":    {"step=register&step=" + q},
		"experiment": {
			"by=plan&only=(no value)&only=" + url.QueryEscape(markup) + "&goal=" + q + "&metric=sum(order,revenue)&weights=1,9&mde=5%25",
			"arm=vip&arm=" + q + "&goal=order&exposure=signin&window=2",
		},
	}
	layout.Heading = report.Heading{Title: markup, Description: markup}
	for _, analysis := range service.Analyses() {
		if !analysis.Totals {
			continue
		}
		for _, params := range append(further[analysis.Name], sampleAbout(analysis, quoted)) {
			layout.Tiles = append(layout.Tiles, report.Tile{Report: s.keepQuestion(t, markup, analysis.Name, params+"&from=today-5d")})
		}
	}
	return layout
}

func TestEveryAnswerDrawsTheSameWhenFrozen(t *testing.T) {
	t.Parallel()
	s := shop(t)
	reports := report.New(s.service)
	for _, tile := range everyAnswer(t, s).Tiles {
		saved, err := reports.Get(t.Context(), tile.Report)
		must(t, err)
		live, thawed := reports.Answer(t.Context(), saved), report.Answer{}
		text, err := json.Marshal(live)
		must(t, err)
		must(t, json.Unmarshal(text, &thawed))
		var before, after strings.Builder
		must(t, savedview.ReportRun(layout.Frame{}, live, 0).Render(t.Context(), &before))
		must(t, savedview.ReportRun(layout.Frame{}, thawed, 0).Render(t.Context(), &after))
		if diff := cmp.Diff(before.String(), after.String()); diff != "" {
			t.Errorf("%s differs when frozen:\n%s", saved.Analysis, diff)
		}
		page, err := goquery.NewDocumentFromReader(strings.NewReader(after.String()))
		must(t, err)
		if page.Find(".stat-value, .answer").Length() == 0 || page.Find("main .card [href]:not(.csv, .xlsx)").Length() > 0 || page.Find(".csv").Length() != 1 {
			t.Errorf("%s must have an answer, and no link but its CSV", saved.Analysis)
		}
	}
}

func TestMarkupInReportsStaysText(t *testing.T) {
	t.Parallel()
	s := shop(t)
	layout := everyAnswer(t, s)
	var dashboards []string
	for tiles := range slices.Chunk(layout.Tiles, 24) {
		dashboard, err := report.New(s.service).CreateDashboard(t.Context(), markup, report.Layout{Heading: layout.Heading, Tiles: tiles})
		must(t, err)
		dashboards = append(dashboards, "/dashboards/"+dashboard.ID)
	}
	s.runTomorrow(t)
	first := "/reports/" + layout.Tiles[0].Report
	targets := append([]string{
		"/reports?q=" + url.QueryEscape(markup), "/dashboards", dashboards[0] + "/edit", dashboards[0] + "/delete",
		first + "/edit", first + "/delete", first + "/place", s.onward(t, first, "#reopen"),
	}, dashboards...)
	for _, tile := range layout.Tiles {
		targets = append(targets, "/reports/"+tile.Report, "/reports/"+tile.Report+"/runs/"+firstRun)
	}
	for _, target := range targets {
		if page := s.page(t, target, http.StatusOK); page.Find("b, i").Length() > 0 || !strings.Contains(page.Find("main").Text(), markup) {
			t.Errorf("%s does not show the markup as text", target)
		}
	}
	s.walk(t, []step{{"/reports/%3Cb%3E", "", 404, shown{"b": ""}}, {"/dashboards/%3Cb%3E", "", 404, shown{"b": ""}}})
	for _, path := range dashboards {
		ids := map[string]bool{}
		for _, element := range s.page(t, path, http.StatusOK).Find("[id]").EachIter() {
			id := element.AttrOr("id", "")
			if ids[id] {
				t.Errorf("the dashboard has the id %s twice", id)
			}
			ids[id] = true
		}
	}
}
