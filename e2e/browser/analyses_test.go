package browser_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/mxschmitt/playwright-go"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/report"
	analysisview "rollcall/views/analysis"
	"rollcall/views/paths"
)

// savedQuestion is the sample of an analysis, narrowed to a saved audience and saved in every way.
type savedQuestion struct {
	params url.Values
	// places has the paths of its report, its run, its live link and its frozen link.
	places []string
	tile   report.Tile
}

func TestEveryAnalysisStatesItsQuestionAndKeepsItThroughBack(t *testing.T) {
	t.Parallel()
	redis, p := redistest.Single(t), alone(t)
	p.env = append(p.env, "ROLLCALL_REDIS="+redis.URL)
	p.run("generate", "--users", "500", "--days", "10", "--amounts")
	p.run("audience", "save", "regulars", "vip or id in 17..19")
	now := time.Now()
	svc, err := service.Open(t.Context(), service.Config{Redis: redis.URL, Now: func() time.Time { return now }})
	must(t, err)
	defer svc.Close()
	today, err := svc.Now(t.Context())
	must(t, err)
	lastDay := today.AddDate(0, 0, -2)

	reports, questions := report.New(svc), map[string]savedQuestion{}
	board := report.Layout{Heading: report.Heading{Title: "Everything"}}
	for _, a := range service.Analyses() {
		if a.Totals {
			params := service.Params(a.Sample())
			params.Set("where", "regulars")
			params.Set("to", lastDay.Format(time.DateOnly))
			questions[a.Name] = saveEverywhere(t, reports, a.Name, params, &now)
			board.Tiles = append(board.Tiles, questions[a.Name].tile)
		}
	}
	dashboard, err := reports.CreateDashboard(t.Context(), "ann", board)
	must(t, err)

	site := p.serve()
	b := visit(t, desktop, site).logIn()
	for name, q := range questions {
		for _, path := range q.places {
			b.glance(site + path)
			b.states(name, b.Locator(".asked"), q.params, lastDay)
		}
	}
	b.glance(site + paths.Dashboard(dashboard.ID))
	for name, q := range questions {
		b.states(name, b.Locator(".tile:has(h2 :text-is('"+name+"')) .asked"), q.params, lastDay)
	}
	for _, v := range analysisview.Views() {
		params := service.Params(v.Analysis().Sample())
		params.Set("to", lastDay.Format(time.DateOnly))
		b.glance(site + v.Section.Path + "?" + params.Encode())
		must(t, b.EmulateMedia(playwright.PageEmulateMediaOptions{Media: playwright.MediaPrint}))
		b.states(v.Name, b.Locator(".asked"), params, lastDay)
		must(t, b.EmulateMedia(playwright.PageEmulateMediaOptions{Media: playwright.MediaScreen}))
		b.changeAndGoBack(v.Name)
	}
}

// saveEverywhere saves a question a day before the time in clock, so that its schedule has a run due.
func saveEverywhere(t *testing.T, reports *report.Reports, analysis string, params url.Values, clock *time.Time) savedQuestion {
	t.Helper()
	*clock = clock.Add(-24 * time.Hour)
	saved, err := reports.Create(t.Context(), "ann", report.Definition{
		Heading: report.Heading{Title: analysis}, Analysis: analysis, Params: params.Encode(), Schedule: &report.Schedule{Every: "day", At: "09:00"},
	})
	must(t, err)
	*clock = clock.Add(24 * time.Hour)
	must(t, reports.RunDue(t.Context()))
	history, err := reports.History(t.Context(), saved.ID)
	must(t, err)
	if len(history.Runs) == 0 {
		t.Fatalf("%s has no run", analysis)
	}
	places := []string{paths.Report(saved.ID), paths.ReportRun(saved.ID, history.Runs[0].Scheduled)}
	for _, frozen := range []bool{false, true} {
		link, err := reports.Share(t.Context(), "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{Frozen: frozen})
		must(t, err)
		places = append(places, paths.SharedLink(link.Token))
	}
	return savedQuestion{params, places, report.Tile{Report: saved.ID}}
}

// glance opens a page of a shape that other tests audit.
func (b *tab) glance(url string) {
	b.t.Helper()
	_, err := b.Goto(url)
	must(b.t, err)
}

// states checks that a line shows a question's events, filter and last day, and nothing from inside a saved audience.
func (b *tab) states(analysis string, line playwright.Locator, params url.Values, lastDay time.Time) {
	b.t.Helper()
	must(b.t, expect.Locator(line).ToBeVisible())
	text, err := line.InnerText()
	must(b.t, err)
	wanted := slices.Concat(params["q"], params["start"], params["return"], params["step"], params["id"], params["m"], params["goal"])
	if len(wanted) == 0 {
		b.t.Errorf("the sample of %s names nothing that this test knows to look for", analysis)
	}
	for _, want := range slices.Concat(wanted, params["where"], []string{lastDay.Format("2 Jan 2006")}) {
		if !strings.Contains(text, want) {
			b.t.Errorf("%s at %s states %q, without %q", analysis, b.URL(), text, want)
		}
	}
	if strings.Contains(text, "17..19") {
		b.t.Errorf("%s at %s shows what a saved audience stands for: %q", analysis, b.URL(), text)
	}
}

// controlsScript lists what the page's questions would send if they were submitted now.
const controlsScript = `() => [...document.querySelectorAll("main form:not([method=post])")].map((form) => new URLSearchParams(new FormData(form))).join("\n")`

// changeScript moves the first menu to another choice, changes the last day, and submits the form.
const changeScript = `() => {
	const { form } = document.querySelector("main input[name=to]");
	const menu = [...form.querySelectorAll("select:enabled")].find((menu) => menu.length > 1);
	if (menu) menu.selectedIndex = menu.selectedIndex === 1 ? 0 : 1;
	form.to.value = "today-3d";
	form.requestSubmit();
}`

// changeAndGoBack changes the page's question. After Back and after Forward, the controls must be those that the address gives by itself.
func (b *tab) changeAndGoBack(analysis string) {
	b.t.Helper()
	controls := func() []string {
		sent, err := b.Evaluate(controlsScript)
		must(b.t, err)
		return []string{b.URL(), sent.(string)}
	}
	first := controls()
	b.leave(func() error {
		_, err := b.Evaluate(changeScript)
		return err
	})
	second := controls()
	if !strings.Contains(second[0], "to=today-3d") || !strings.Contains(second[1], "to=today-3d") {
		b.t.Errorf("%s did not take the change: %q", analysis, second)
	}
	_, err := b.Evaluate(`document.querySelector("main input[name=to]").value = "never sent"`)
	must(b.t, err)
	_, err = b.GoBack()
	must(b.t, err)
	if diff := cmp.Diff(first, controls()); diff != "" {
		b.t.Errorf("%s differs after Back:\n%s", analysis, diff)
	}
	_, err = b.GoForward()
	must(b.t, err)
	if diff := cmp.Diff(second, controls()); diff != "" {
		b.t.Errorf("%s differs after Forward:\n%s", analysis, diff)
	}
}
