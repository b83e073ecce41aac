package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/query"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/web"
)

const (
	subPath = "/tools/rc"
	// breakout would end an attribute, a title or a text area, and then make an element of its own.
	breakout = `"'></title></textarea><blink>签`
	textID   = "ann@example.test"
	strayID  = 17_739_480
)

// statuses gives the status that each of some addresses must answer with.
type statuses map[string]int

// furnished is a team under a sub-path that has one of everything, each named with markup.
// It returns the pages to which no link leads, with the status that an admin gets.
func furnished(t *testing.T) (s *team, unlinked statuses) {
	s = newTeam(t, account.Admin, account.Viewer)
	s.recordOrders(t)
	ctx, reports := t.Context(), report.New(s.service)
	event, tag, dimension := "!event"+breakout, "!tag"+breakout, "!dimension"+breakout
	s.record(t, event, "2037-12-09", "1", textID, "id"+breakout)
	s.set(t, dimension, breakout, "1", "id"+breakout)
	_, err := s.service.ChangeTag(ctx, service.TagChange{Tag: tag, Add: []service.UserID{textID, "id" + breakout}})
	must(t, err)
	must(t, s.service.Configure(ctx, event, service.NameSettings{Description: new(breakout)}))
	must(t, s.service.SaveAudience(ctx, service.Audience{Name: "!audience" + breakout, Query: query.Quote(tag), Description: breakout}))
	must(t, s.service.SaveFormula(ctx, service.Formula{Name: "!formula" + breakout, Metric: "users(" + query.Quote("!audience"+breakout) + ")", Description: breakout}))

	for _, key := range []string{"cart:" + textID, "flag" + breakout, "seen", "sign:" + textID + ":203712"} {
		s.setBit(t, key, strayID)
	}
	s.setBit(t, "town:"+breakout, 90)
	for name, pattern := range map[string]string{"!seen" + breakout: "seen", "town": "town:<value>"} {
		_, err = s.service.Attach(ctx, service.Attachment{Name: name, Pattern: pattern})
		must(t, err)
	}

	heading := report.Heading{Title: breakout, Description: breakout}
	saved, err := reports.Create(ctx, breakout, report.Definition{
		Heading: heading, Analysis: "breakdown", Params: url.Values{"q": {query.Quote(event)}, "by": {dimension}, "from": {"today-5d"}}.Encode(),
		Schedule: &report.Schedule{Every: "day", At: "09:00", Keep: 2},
	})
	must(t, err)
	s.runTomorrow(t)
	board, err := reports.CreateDashboard(ctx, breakout, report.Layout{Heading: heading, Tiles: []report.Tile{{Report: saved.ID}}})
	must(t, err)
	_, err = reports.Share(ctx, breakout, report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{})
	must(t, err)
	_, _, err = reports.Annotate(ctx, breakout, report.Annotating{Day: "2037-12-09", Text: breakout})
	must(t, err)
	channels := s.furnishDelivery(t, breakout, board.ID, query.Quote(tag))
	s.furnishAlerts(t, breakout, query.Quote(event), query.Quote(tag), channels)
	s.furnishSources(t, breakout, event, channels)
	must(t, s.accounts.AddPerson(ctx, account.CommandLine, breakout, account.Viewer, goodPassword))
	s.bearer(t, breakout, account.Recorder)
	loginLink, err := s.accounts.LinkToken(ctx, account.CommandLine, breakout)
	must(t, err)

	s.restart(t, web.Config{BaseURL: url.URL{Scheme: "http", Host: "localhost:8080", Path: subPath}})
	return s, statuses{
		"/login/link?token=" + url.QueryEscape(loginLink):                          200,
		"/login?next=" + url.QueryEscape(breakout):                                 200,
		"/user?id=" + url.QueryEscape("id"+breakout):                               200,
		"/members?q=" + url.QueryEscape(query.Quote(tag)):                          200,
		"/data/delete-days?from=2037-12&to=2037-12&name=" + url.QueryEscape(event): 200,
		"/trend?by=town&q=" + url.QueryEscape(query.Quote(event)):                  200,
		"/data?match=" + url.QueryEscape(breakout):                                 200,
		"/trend?q=" + url.QueryEscape(breakout):                                    400,
		"/nowhere" + url.PathEscape(breakout):                                      404,
		"/data/delete-days":                                                        404, // a form's action, which the crawl follows without the form's fields
	}
}

// reach is how many links a crawl follows for each path, or for each path and set of parameters.
type reach struct {
	byParams bool
	links    int
}

var thorough, brief = reach{byParams: true, links: 3}, reach{links: 1}

// crawl follows links and GET forms as someone of a role, and checks what every page must hold to.
// A link must lead to a page or a redirect, unless it repeats the query that cannot be read.
// It returns the bodies by their address.
func (s *team) crawl(t *testing.T, who http.Header, role account.Role, reach reach, starts statuses) map[string]string {
	bodies, shapes, queue := map[string]string{}, map[string]int{}, []string{subPath + "/"}
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		queue = append(queue, subPath+start)
	}
	linkedFrom := map[string]string{}
	follow := func(from, to string) {
		target, err := url.Parse(to)
		must(t, err)
		if target.Path == "" {
			return
		}
		if !strings.HasPrefix(target.Path, subPath+"/") {
			t.Errorf("%s leads to %s", from, to)
		}
		shape := target.Path
		if reach.byParams {
			shape += fmt.Sprint(slices.Sorted(maps.Keys(target.Query())))
		}
		if to = target.RequestURI(); !slices.Contains(queue, to) && shapes[shape] < reach.links {
			shapes[shape]++
			queue, linkedFrom[to] = append(queue, to), from
		}
	}
	for i := 0; i < len(queue); i++ {
		target := queue[i]
		answer := s.as(t, who, http.MethodGet, target, nil)
		bodies[target] = answer.Body.String()
		want, given := starts[strings.TrimPrefix(target, subPath)]
		switch {
		case given:
		case strings.Contains(target, "/trend?") && strings.Contains(target, "q="+url.QueryEscape(breakout)):
			want = http.StatusBadRequest
		case answer.Header().Get("Location") != "":
			want = http.StatusSeeOther
		default:
			want = http.StatusOK
		}
		if answer.Code != want {
			t.Errorf("%s, linked from %q, has the status %d, want %d", target, linkedFrom[target], answer.Code, want)
		}
		follow(target, answer.Header().Get("Location"))
		if !strings.HasPrefix(answer.Header().Get("Content-Type"), "text/html") {
			continue
		}
		if strings.Contains(bodies[target], "<blink") {
			t.Errorf("%s has markup that is not text", target)
		}
		page, err := goquery.NewDocumentFromReader(answer.Body)
		must(t, err)
		for _, link := range page.Find("[href], [src], form[action]:not([method=post])").EachIter() {
			follow(target, link.AttrOr("href", link.AttrOr("src", link.AttrOr("action", ""))))
		}
		wantSoundForms(t, target, page)
		wantOnlyOffered(t, role, target, page)
	}
	return bodies
}

// wantSoundForms checks what every form must hold to.
func wantSoundForms(t *testing.T, target string, page *goquery.Document) {
	t.Helper()
	for _, form := range page.Find("form[method=post][action]").EachIter() {
		if action := form.AttrOr("action", ""); !strings.HasPrefix(action, subPath+"/") {
			t.Errorf("%s posts to %s", target, action)
		}
	}
	for _, poster := range page.Find("form[method=post], form:not([method=post]) [formmethod=post]").EachIter() {
		if !poster.AddSelection(poster.Children().First()).Is("[name=form-key][value]") {
			t.Errorf("%s can post %q without a form key", target, words(poster))
		}
	}
	for _, form := range page.Find("form:not([method=post]):not([autocomplete=off])").EachIter() {
		t.Errorf("%s has a form for %s that Back would fill with another question", target, form.AttrOr("action", ""))
	}
	for _, password := range page.Find("input[type=password]").EachIter() {
		var carried strings.Builder
		name := password.AttrOr("name", "")
		must(t, layout.Carry(layout.NewUnsent(target, "a", url.Values{"title": {"Mine"}, name: {"sesame"}})).Render(t.Context(), &carried))
		if strings.Contains(carried.String(), "sesame") {
			t.Errorf("%s has the password %s, which an unsent form would keep", target, name)
		}
	}
}

func TestEveryPageKeepsMarkupAsTextAndStaysUnderItsSubPath(t *testing.T) {
	t.Parallel()
	s, unlinked := furnished(t)
	admin := s.login(t, account.Admin)
	upload := uploadRequest(t, breakout, "uid,"+strings.Trim(breakout, `"`)+"\n<blink>,<blink>\n")
	upload.Header.Set("Cookie", admin.Get("Cookie"))
	if status := s.send(upload).Code; status != http.StatusSeeOther {
		t.Fatalf("the upload has the status %d", status)
	}
	bodies := s.crawl(t, admin, account.Admin, thorough, unlinked)

	// These have no page, but for setup, which closes with the first admin, and a tag's own, which is shown after a mistake.
	spared := regexp.MustCompile(`^/(api/v1/|healthz|readyz|metrics|sa$|sa\.gif|setup|login/oidc|choices|data/name/ids)`)
	for _, route := range s.Routes() {
		path := regexp.MustCompile("^" + subPath + regexp.MustCompile(`:\w+`).ReplaceAllString(route.Path, `[^/?]+`) + `(\?|$)`)
		if route.Method == http.MethodGet && !spared.MatchString(route.Path) && !slices.ContainsFunc(slices.Collect(maps.Keys(bodies)), path.MatchString) {
			t.Errorf("no link led to %s", route.Path)
		}
	}
	for _, path := range []string{"/data", "/attached", "/attached/discover", "/memory", "/audiences", "/reports", "/dashboards", "/share", "/people", "/tokens", "/log", "/import", "/subscriptions", "/outbox", "/channels", "/sources"} {
		if !strings.Contains(bodies[subPath+path], "&lt;blink&gt;") {
			t.Errorf("%s does not show the markup", path)
		}
	}
}

func TestAViewerGetsNoIDFromAnyPageOrRoute(t *testing.T) {
	t.Parallel()
	s, starts := furnished(t)
	for _, route := range s.Routes() {
		if route.Method == http.MethodGet && !strings.Contains(route.Path, ":") {
			starts[route.Path] = http.StatusOK
		}
	}
	for _, path := range []string{"/setup", "/data/name", "/login/link", "/login/oidc", "/login/oidc/callback"} {
		starts[path] = http.StatusNotFound
	}
	starts["/choices"] = http.StatusBadRequest
	for _, analysis := range service.Analyses() {
		route := "/api/v1/" + analysis.Name
		delete(starts, route) // most need parameters
		// The users of "all" include those with ids to hide.
		for format, status := range map[string]int{"json": http.StatusOK, "csv": http.StatusOK, "txt": http.StatusBadRequest} {
			starts[route+"?"+sampleAbout(analysis, "(all or signin)")+"&from=2037-12-07&format="+format] = status
		}
	}
	roles := byRoute(admitted)
	for target := range starts {
		path, _, _ := strings.Cut(target, "?")
		if admits, listed := roles["GET"+path]; listed && !slices.Contains(strings.Fields(admits), "viewer") {
			starts[target] = http.StatusForbidden
		}
	}
	starts["/sa"], starts["/sa.gif"] = http.StatusUnauthorized, http.StatusUnauthorized // they read no cookie
	ids := regexp.MustCompile(`ann(@|%40)example|17,?739,?480`)
	audit := s.expect(t, 200, s.login(t, account.Admin), "GET", "/api/v1/memory", nil).Body.String()
	if !strings.Contains(audit, textID) || !strings.Contains(audit, fmt.Sprint(strayID)) {
		t.Fatal("an admin's audit has no ids to hide")
	}
	viewer := s.login(t, account.Viewer)
	for target, body := range s.crawl(t, viewer, account.Viewer, thorough, starts) {
		if id := ids.FindString(body); id != "" {
			t.Errorf("%s shows a viewer %s", target, id)
		}
	}
	wantShown(t, s.as(t, viewer, "GET", "/memory", nil), 200, "#groups tbody:first-of-type th.name", "(not attached) | seen | town:<value>")
}
