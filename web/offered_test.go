package web_test

import (
	"net/http"
	"net/url"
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

// expectOnlyOffered crawls as a role, which checks every link, and holds every form's target to the table of roles.
func (s *team) expectOnlyOffered(t *testing.T, role account.Role, starts statuses) {
	t.Helper()
	allowed := func(method, action string) bool {
		target, err := url.Parse(action)
		must(t, err)
		asked := method + strings.TrimPrefix(target.EscapedPath(), subPath)
		roles, found := rolesByRoute[asked]
		for route, itsRoles := range rolesByRoute {
			if !found && strings.Contains(route, ":") {
				roles, found = itsRoles, regexp.MustCompile("^"+pathPart.ReplaceAllString(route, "[^/]+")+"$").MatchString(asked)
			}
		}
		return found && slices.Contains(strings.Fields(roles), string(role))
	}
	verdicts := map[string]bool{}
	for from, body := range s.crawl(t, s.login(t, role), starts) {
		page, err := goquery.NewDocumentFromReader(strings.NewReader(body))
		must(t, err)
		for _, control := range page.Find("form, [formaction]").EachIter() {
			method := strings.ToUpper(control.AttrOr("formmethod", control.Closest("form").AttrOr("method", "get")))
			action := control.AttrOr("formaction", control.AttrOr("action", from))
			if _, known := verdicts[method+action]; !known {
				if verdicts[method+action] = allowed(method, action); !verdicts[method+action] {
					t.Errorf("%s offers the role %s to %s %s", from, role, method, action)
				}
			}
		}
	}
	if len(verdicts) == 0 {
		t.Errorf("the role %s met no form", role)
	}
}

var (
	rolesByRoute = byRoute(admitted)
	pathPart     = regexp.MustCompile(`:\w+`)
)

// An admin may do everything, so only the other roles are crawled.
func TestNoRoleIsOfferedWhatItMayNotDo(t *testing.T) {
	t.Parallel()
	s, _ := furnished(t)
	must(t, s.accounts.AddPerson(t.Context(), account.CommandLine, "editor", account.Editor, goodPassword))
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
	viewer := s.login(t, account.Viewer)
	for start := range starts {
		page, err := goquery.NewDocumentFromReader(s.expect(t, http.StatusOK, viewer, http.MethodGet, subPath+start, nil).Body)
		must(t, err)
		if href, found := page.Find("a[href*='id+in']").Attr("href"); found {
			t.Errorf("%s leads a viewer to %s", start, href)
		}
	}
	s.expectOnlyOffered(t, account.Viewer, nil)
	s.expectOnlyOffered(t, account.Editor, statuses{"/user?id=1": http.StatusOK, "/members?q=vip": http.StatusOK})
	wantShown(t, s.as(t, s.login(t, account.Admin), http.MethodGet, subPath+"/user?id=1", nil), http.StatusOK, "a[href*='/data/erase']", "Erase")
}

func TestAnEmptyStoreOffersNoRoleWhatItMayNotDo(t *testing.T) {
	t.Parallel()
	s := &team{site: emptySite(t)}
	s.restart(t, web.Config{BaseURL: url.URL{Scheme: "http", Host: "localhost:8080", Path: subPath}})
	for _, role := range []account.Role{account.Admin, account.Editor, account.Viewer} {
		must(t, s.accounts.AddPerson(t.Context(), account.CommandLine, string(role), role, goodPassword))
	}
	s.expectOnlyOffered(t, account.Viewer, nil)
	s.expectOnlyOffered(t, account.Editor, nil)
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
