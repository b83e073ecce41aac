package web_test

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/report"
	"rollcall/web"
)

// actRow is a request that reaches an act. id takes the place of :id in the route.
type actRow struct {
	act, route, id, query, body string
	status                      int
}

// A route and its act each check the role. The access test's empty requests are mostly refused before they reach
// the act, so this one sends requests that succeed, each as the weakest role that its route admits.
func TestNoRouteAdmitsARoleThatItsActRefuses(t *testing.T) {
	t.Parallel()
	s, ctx := newTeam(t, account.Viewer), t.Context()
	s.restart(t, web.Config{WaysIn: behindProxy}) // so that someone may have no password
	reports := report.New(s.service)
	newReport := func() string {
		saved, err := reports.Create(ctx, "ann", report.Definition{Heading: report.Heading{Title: "VIPs"}, Analysis: "count", Params: "q=vip"})
		must(t, err)
		return saved.ID
	}
	newDashboard := func() string {
		saved, err := reports.CreateDashboard(ctx, "ann", report.Layout{Heading: report.Heading{Title: "Shop"}})
		must(t, err)
		return saved.ID
	}
	newLink := func() string {
		link, err := reports.Share(ctx, "ann", report.Subject{Kind: report.ReportKind, ID: newReport()}, report.Sharing{})
		must(t, err)
		return link.ID
	}
	newAnnotation := func(text string) string {
		saved, _, err := reports.Annotate(ctx, "ann", report.Annotating{Day: "today", Text: text})
		must(t, err)
		return saved.ID
	}
	for _, name := range []string{"first", "second"} {
		must(t, s.service.SaveAudience(ctx, service.Audience{Name: name, Query: "vip"}))
		must(t, s.service.SaveFormula(ctx, service.Formula{Name: name + "_formula", Metric: "1"}))
	}
	must(t, s.redis.Client.SetBit(ctx, "visit:2037-12-09", 1, 1).Err())
	tokens := map[account.Role]http.Header{}
	for _, role := range []account.Role{account.Recorder, account.Viewer, account.Editor, account.Admin} {
		tokens[role] = s.bearer(t, string(role), role)
	}

	roles, done := byRoute(admitted), map[string]bool{"Once": true, "Deliver": true, "LinkToken": true} // no route has these
	// The rows run in order, on one store.
	for _, row := range slices.Concat(deliveryActs(t, s.service, newReport(), newDashboard()), s.sourceActs(t), []actRow{
		{"Members", "GET/members", "", "q=vip", "", 200},
		{"Members", "GET/api/v1/members", "", "q=vip", "", 200},
		{"Export", "GET/api/v1/members", "", "q=vip&format=txt", "", 200},

		// Setting a lifetime needs more than the route does, by design, so this row leaves it as it is.
		{"Configure", "POST/data/name", "", "name=city", "description=Home", 303},
		{"Configure", "POST/api/v1/configure", "", "", `{"name": "signin", "times": true}`, 204},
		{"StartCampaign", "POST/data/campaign", "", "q=vip", "name=spring&holdout=20", 303},
		{"StartCampaign", "POST/api/v1/campaigns", "", "", `{"name": "autumn", "q": "vip", "holdout": "20%", "salt": "spring"}`, 200},
		{"Erase", "POST/data/erase", "", "id=5", "", 303},
		{"Erase", "DELETE/api/v1/user", "", "id=6", "", 204},
		{"DeleteDays", "POST/data/delete-days", "", "name=signin&from=today&to=today", "", 303},
		{"Delete", "POST/data/delete", "", "name=register", "", 303},
		{"RenameAudience", "POST/audiences/rename", "", "name=first", "to=third", 303},
		{"RenameAudience", "POST/api/v1/audiences/rename", "", "", `{"name": "third", "to": "first"}`, 204},
		{"DeleteAudience", "POST/audiences/delete", "", "name=first", "", 303},
		{"DeleteAudience", "DELETE/api/v1/audiences", "", "name=second", "", 204},
		{"RenameFormula", "POST/formulas/rename", "", "name=first_formula", "to=third", 303},
		{"RenameFormula", "POST/api/v1/formulas/rename", "", "", `{"name": "third", "to": "first_formula"}`, 204},
		{"DeleteFormula", "POST/formulas/delete", "", "name=first_formula", "", 303},
		{"DeleteFormula", "DELETE/api/v1/formulas", "", "name=second_formula", "", 204},

		{"Attach", "POST/attached", "", "", "name=visit&pattern=visit:<yyyy-MM-dd>", 303},
		{"Detach", "POST/attached/detach", "", "name=visit", "", 303},
		{"Attach", "POST/api/v1/attachments", "", "", `{"name": "came", "pattern": "visit:<yyyy-MM-dd>"}`, 200},
		{"Detach", "DELETE/api/v1/attachments", "", "name=came", "", 204},
		{"Accept", "POST/attached/discover", "", "", "", 200},
		{"Accept", "POST/api/v1/discover", "", "", "{}", 200},

		{"Share", "POST/share", "", "kind=report&id=" + newReport(), "", 303},
		{"Share", "POST/api/v1/reports/:id/links", newReport(), "", "{}", 200},
		{"Share", "POST/api/v1/dashboards/:id/links", newDashboard(), "", "{}", 200},
		{"Revoke", "POST/share/revoke/:id", newLink(), "", "", 303},
		{"Revoke", "DELETE/api/v1/links/:id", newLink(), "", "", 204},
		{"MakeStarterDashboard", "POST/dashboards/starter", "", "", "", 303},
		{"DeleteReport", "POST/reports/:id/delete", newReport(), "", "", 303},
		{"DeleteReport", "DELETE/api/v1/reports/:id", newReport(), "", "", 204},
		{"DeleteDashboard", "POST/dashboards/:id/delete", newDashboard(), "", "", 303},
		{"DeleteDashboard", "DELETE/api/v1/dashboards/:id", newDashboard(), "", "", 204},

		{"Annotate", "POST/annotations", "", "", "day=today&text=a", 303},
		{"Annotate", "POST/api/v1/annotations", "", "", `{"day": "today", "text": "b"}`, 200},
		{"UpdateAnnotation", "POST/annotations/:id/edit", newAnnotation("c"), "", "version=1&day=yesterday&text=c", 303},
		{"UpdateAnnotation", "PUT/api/v1/annotations/:id", newAnnotation("d"), "", `{"version": 1, "day": "yesterday", "text": "d"}`, 200},
		{"DeleteAnnotation", "POST/annotations/:id/delete", newAnnotation("e"), "", "", 303},
		{"DeleteAnnotation", "DELETE/api/v1/annotations/:id", newAnnotation("f"), "", "", 204},

		{"AddPerson", "POST/people", "", "", "name=bo&role=viewer&password=first+horse", 303},
		{"SetRole", "POST/people/edit", "", "name=bo", "role=editor", 303},
		{"SetPassword", "POST/people/password", "", "name=bo", "password=second+horse", 303},
		{"EndSessions", "POST/people/logout", "", "name=bo", "", 303},
		{"AddPersonWithoutPassword", "POST/people", "", "", "name=cy&role=viewer", 303},
		{"RemovePerson", "POST/people/remove", "", "name=bo", "", 303},
		{"ChangePassword", "POST/password", "", "", "password=third+horse&old=" + goodPassword, 303},
		{"AddToken", "POST/tokens", "", "", "name=shop&role=recorder", 200},
		{"AddTokenWith", "POST/tokens", "", "", "name=site&role=collector&allow=page", 200},
		{"RemoveToken", "POST/tokens/remove", "", "name=shop", "", 303},
	}) {
		done[row.act] = true
		weakest := account.Role(strings.Fields(roles[row.route])[0])
		method, path, _ := strings.Cut(strings.Replace(row.route, ":id", row.id, 1), "/")
		who := tokens[weakest]
		if row.act == "ChangePassword" {
			who = s.login(t, weakest) // a token has no password
		}
		r := request(t, method, "/"+path+"?"+row.query, strings.NewReader(row.body))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded") // the API reads JSON under any type
		maps.Copy(r.Header, who)
		if answer := s.send(r); answer.Code != row.status {
			t.Errorf("%s as %s: status %d, want %d", row.route, weakest, answer.Code, row.status)
		}
	}
	for method := range reflect.TypeFor[*act.Acts]().Methods() {
		if !done[method.Name] {
			t.Errorf("the act %s has no row", method.Name)
		}
	}
}
