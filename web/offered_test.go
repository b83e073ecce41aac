package web_test

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/web"
)

// wantOnlyOffered holds the target of every link and form of a page to the table of roles.
func wantOnlyOffered(t *testing.T, role account.Role, from string, page *goquery.Document) {
	t.Helper()
	for _, control := range page.Find("a[href], form, [formaction]").EachIter() {
		method := strings.ToUpper(control.AttrOr("formmethod", control.Closest("form").AttrOr("method", "get")))
		to := control.AttrOr("formaction", control.AttrOr("action", from))
		if href, isLink := control.Attr("href"); isLink {
			method, to = http.MethodGet, href
		}
		target, err := url.Parse(to)
		must(t, err)
		if target.Path != "" && !slices.Contains(rolesFor(method+strings.TrimPrefix(target.EscapedPath(), subPath)), string(role)) {
			t.Errorf("%s offers the role %s to %s %s", from, role, method, to)
		}
	}
}

// rolesFor lists those who may make a request, such as GET/reports/abc.
func rolesFor(asked string) []string {
	if roles, found := rolesByRoute[asked]; found {
		return strings.Fields(roles)
	}
	for pattern, roles := range rolesByPattern {
		if matches, _ := path.Match(pattern, asked); matches {
			return strings.Fields(roles)
		}
	}
	return nil
}

var (
	rolesByRoute = byRoute(admitted)
	// rolesByPattern has the routes with a parameter, and * in its place.
	rolesByPattern = func() map[string]string {
		patterns := map[string]string{}
		for route, roles := range rolesByRoute {
			if strings.Contains(route, ":") {
				patterns[regexp.MustCompile(`:\w+`).ReplaceAllString(route, "*")] = roles
			}
		}
		return patterns
	}()
)

// Other tests crawl this store as an admin and as a viewer.
func TestNoRoleIsOfferedWhatItMayNotDo(t *testing.T) {
	t.Parallel()
	s, _ := furnished(t)
	s.crawl(t, s.bearer(t, "editor", account.Editor), account.Editor, brief, statuses{"/user?id=1": http.StatusOK, "/members?q=vip": http.StatusOK})

	// A viewer may see the answers to these questions, and may not ask them.
	var tiles []report.Subject
	starts := statuses{}
	for _, analysis := range service.Analyses() {
		if analysis.Totals {
			tiles = append(tiles, s.toShare(t, analysis.Name, analysis.Name, sampleAbout(analysis, "signin")+"&from=2037-12-07&where=id+in+1..3"))
			starts["/reports/"+tiles[len(tiles)-1].ID] = http.StatusOK
		}
	}
	starts["/dashboards/"+s.boardToShare(t, tiles...).ID] = http.StatusOK
	viewer := s.bearer(t, "viewer", account.Viewer)
	for start := range starts {
		page, err := goquery.NewDocumentFromReader(s.expect(t, http.StatusOK, viewer, http.MethodGet, subPath+start, nil).Body)
		must(t, err)
		if href, found := page.Find("a[href*='id+in']").Attr("href"); found {
			t.Errorf("%s leads a viewer to %s", start, href)
		}
		wantOnlyOffered(t, account.Viewer, start, page)
	}
	wantShown(t, s.as(t, s.bearer(t, "ann", account.Admin), http.MethodGet, subPath+"/user?id=1", nil), http.StatusOK, "a[href*='/data/erase']", "Erase")
}

func TestAnEmptyStoreOffersNoRoleWhatItMayNotDo(t *testing.T) {
	t.Parallel()
	s := &team{site: emptySite(t)}
	s.restart(t, web.Config{BaseURL: url.URL{Scheme: "http", Host: "localhost:8080", Path: subPath}})
	for _, role := range []account.Role{account.Editor, account.Viewer} {
		s.crawl(t, s.bearer(t, string(role), role), role, brief, nil)
	}
}

func TestTheAPIPageNamesTheRolesOfEachLine(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	line := regexp.MustCompile(`^curl (?:-X (\w+) )?'http://localhost:8080([^?']+)`)
	calls := s.page(t, "/api", http.StatusOK).Find(".calls li")
	if calls.Length() == 0 {
		t.Fatal("the page has no lines")
	}
	for _, call := range calls.EachIter() {
		curl := call.Find("pre").Text()
		parts, method := line.FindStringSubmatch(curl), http.MethodGet
		if parts[1] != "" {
			method = parts[1]
		} else if strings.Contains(curl, " -d ") {
			method = http.MethodPost
		}
		said := words(call.Find(".roles"))
		if want := "Needs the role " + rolesByRoute[method+parts[2]] + "."; strings.NewReplacer(",", "", " or", "").Replace(said) != want {
			t.Errorf("%s %s says %q, want %q", method, parts[2], said, want)
		}
	}
	if !strings.Contains(s.get(t, "/api/v1/openapi.json").Body.String(), "Needs the role recorder, editor or admin.") {
		t.Error("the OpenAPI document names no roles")
	}
}
