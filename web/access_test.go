package web_test

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"rollcall/service/account"
	"rollcall/service/report"
)

// admitted lists every route under the roles that may use it. It is written by hand, so
// that a new route, or a changed permission, has to be decided twice. The weakest role stands first.
// * is GET and POST.
var admitted = map[string]string{
	"nobody collector recorder viewer editor admin": sdkPreflights + ` */login */login/link GET/login/oidc GET/login/oidc/callback POST/login/resume */setup POST/logout GET/healthz GET/readyz GET/static/:version/:name */s/:token GET/s/:token/:file`,
	"collector recorder editor admin":               sdkRoutes,
	"recorder viewer editor admin":                  `GET/metrics GET/api/v1/openapi.json`,
	"recorder editor admin": `POST/api/v1/events POST/api/v1/events/batch DELETE/api/v1/events POST/api/v1/tags POST/api/v1/users POST/api/v1/aliases
		GET/api/v1/contains GET/api/v1/calendar GET/api/v1/first-free`,
	"viewer editor admin": `GET/ GET/overview GET/retention GET/audience GET/trend GET/breakdown GET/funnel GET/experiment GET/drivers GET/lifecycle GET/stickiness
		GET/streaks GET/lifetime-value GET/metric GET/distribution GET/overlap GET/choices GET/audiences GET/formulas GET/api/v1/formulas GET/data GET/data/name */memory GET/calculator GET/api */password GET/attached POST/attached/refresh
		GET/reports GET/reports/:id GET/reports/:id/runs/:scheduled GET/dashboards GET/dashboards/:id
		GET/api/v1/count GET/api/v1/narrowing GET/api/v1/overlap GET/api/v1/overview GET/api/v1/trend GET/api/v1/retention
		GET/api/v1/breakdown GET/api/v1/funnel GET/api/v1/experiment GET/api/v1/drivers GET/api/v1/lifecycle GET/api/v1/stickiness GET/api/v1/streaks GET/api/v1/memory
		GET/api/v1/calculator GET/api/v1/catalog GET/api/v1/inventory GET/api/v1/audiences GET/api/v1/attachments POST/api/v1/attachments/refresh
		GET/api/v1/reports GET/api/v1/reports/:id GET/api/v1/reports/:id/runs GET/api/v1/reports/:id/runs/:scheduled
		GET/api/v1/dashboards GET/api/v1/dashboards/:id GET/api/v1/metric GET/api/v1/distribution
		GET/annotations GET/api/v1/annotations GET/api/v1/annotations/:id`,
	"editor admin": `*/audiences/new */audiences/edit */audiences/rename */audiences/delete GET/members GET/user GET/memory/family POST/data/name */data/name/ids */data/new-tag
		*/data/save-tag */data/campaign POST/api/v1/campaigns */import */import/:id POST/import/:id/cancel POST/import/:id/remove */share POST/share/revoke/:id
		*/reports/new */reports/:id/edit POST/reports/:id/copy */reports/:id/place */reports/:id/delete
		*/dashboards/new POST/dashboards/starter */dashboards/:id/edit POST/dashboards/:id/home */dashboards/:id/delete
		GET/api/v1/members GET/api/v1/user POST/api/v1/audiences DELETE/api/v1/audiences GET/api/v1/links DELETE/api/v1/links/:id
		GET/alerts */alerts/new GET/alerts/:id */alerts/:id/edit POST/alerts/:id/check POST/alerts/:id/mute */alerts/:id/delete
		*/formulas/new */formulas/edit */formulas/rename */formulas/delete POST/api/v1/formulas DELETE/api/v1/formulas POST/api/v1/formulas/rename
		POST/api/v1/audiences/rename GET/api/v1/dependents POST/api/v1/configure
		POST/annotations */annotations/:id/edit */annotations/:id/delete POST/api/v1/annotations PUT/api/v1/annotations/:id DELETE/api/v1/annotations/:id
		GET/subscriptions */subscriptions/new POST/subscriptions/once */subscriptions/:id/edit POST/subscriptions/:id/pause */subscriptions/:id/delete
		POST/data/keep-field GET/sources POST/sources/clear GET/api/v1/fields GET/api/v1/set-aside DELETE/api/v1/set-aside
		GET/outbox POST/outbox/:id/resend POST/outbox/:id/discard GET/channels
		GET/api/v1/channels GET/api/v1/channels/:id POST/api/v1/reports/:id/send POST/api/v1/dashboards/:id/send POST/api/v1/audiences/send
		GET/api/v1/reports/:id/preview GET/api/v1/dashboards/:id/preview GET/api/v1/outbox POST/api/v1/outbox/:id/resend DELETE/api/v1/outbox/:id
		*/api/v1/subscriptions GET/api/v1/subscriptions/:id PUT/api/v1/subscriptions/:id DELETE/api/v1/subscriptions/:id
		*/api/v1/alerts POST/api/v1/alerts/backtest GET/api/v1/alerts/:id PUT/api/v1/alerts/:id DELETE/api/v1/alerts/:id POST/api/v1/alerts/:id/check
		POST/api/v1/alerts/:id/mute POST/api/v1/alerts/:id/unmute GET/api/v1/alerts/:id/history GET/api/v1/alerts/:id/backtest
		POST/api/v1/reports PUT/api/v1/reports/:id DELETE/api/v1/reports/:id POST/api/v1/reports/:id/links
		POST/api/v1/dashboards PUT/api/v1/dashboards/:id DELETE/api/v1/dashboards/:id POST/api/v1/dashboards/:id/links`,
	"admin": `*/data/delete */data/delete-days */data/erase */people */people/edit POST/people/password POST/people/logout POST/people/remove
		*/channels/new */channels/:id/edit POST/channels/:id/test */channels/:id/delete
		POST/sources/token */sources/feeds/new POST/sources/feeds/address */sources/feeds/:id/edit POST/sources/feeds/:id/pause */sources/feeds/:id/delete
		*/tokens */tokens/remove GET/log POST/attached */attached/discover POST/attached/archive */attached/detach
		POST/api/v1/channels PUT/api/v1/channels/:id DELETE/api/v1/channels/:id POST/api/v1/channels/:id/test
		*/api/v1/feeds POST/api/v1/feeds/preview GET/api/v1/feeds/:id PUT/api/v1/feeds/:id DELETE/api/v1/feeds/:id POST/api/v1/feeds/:id/pause POST/api/v1/feeds/:id/resume
		DELETE/api/v1/user */api/v1/discover POST/api/v1/attachments DELETE/api/v1/attachments POST/api/v1/attachments/archive`,
}

// sdkRoutes take a token, and never a session.
const sdkRoutes = `POST/v1/batch POST/v1/b POST/v1/track POST/v1/t POST/v1/identify POST/v1/i POST/v1/page POST/v1/p
		POST/v1/screen POST/v1/s POST/v1/alias POST/v1/a POST/v1/group POST/v1/g */sa */sa.gif`

var sdkPreflights = strings.NewReplacer("POST", "OPTIONS", "*", "OPTIONS").Replace(sdkRoutes)

// otherStatuses lists the routes that answer their roles with another status than 200. The requests have no parameters
// and name no record, so many handlers refuse them.
var otherStatuses = map[int]string{
	http.StatusNoContent: sdkPreflights + ` POST/api/v1/attachments/refresh`,
	http.StatusSeeOther: `POST/login POST/login/resume POST/logout POST/memory POST/import/:id/cancel POST/import/:id/remove POST/share/revoke/:id
		GET/subscriptions/new GET/reports/new POST/dashboards/starter POST/dashboards/:id/home`,
	http.StatusBadRequest: sdkRoutes + ` POST/password POST/people POST/tokens POST/attached POST/attached/refresh POST/audiences/new
		POST/subscriptions/new POST/subscriptions/once POST/channels/new
		POST/data/new-tag */data/save-tag */data/campaign POST/api/v1/campaigns POST/data/erase POST/import POST/share POST/reports/new POST/dashboards/new
		POST/api/v1/events POST/api/v1/events/batch DELETE/api/v1/events POST/api/v1/tags POST/api/v1/users POST/api/v1/aliases DELETE/api/v1/user
		GET/api/v1/contains GET/api/v1/calendar GET/api/v1/first-free GET/api/v1/members GET/api/v1/user GET/api/v1/metric GET/api/v1/distribution
		GET/api/v1/count GET/api/v1/narrowing GET/api/v1/overlap GET/api/v1/overview GET/api/v1/trend GET/api/v1/retention
		GET/api/v1/breakdown GET/api/v1/funnel GET/api/v1/experiment GET/api/v1/drivers GET/api/v1/lifecycle GET/api/v1/stickiness GET/api/v1/streaks GET/api/v1/calculator
		POST/api/v1/audiences DELETE/api/v1/audiences POST/api/v1/reports PUT/api/v1/reports/:id POST/api/v1/reports/:id/links
		POST/api/v1/dashboards PUT/api/v1/dashboards/:id POST/api/v1/dashboards/:id/links
		POST/api/v1/discover POST/api/v1/attachments DELETE/api/v1/attachments POST/api/v1/attachments/archive
		POST/api/v1/channels PUT/api/v1/channels/:id POST/api/v1/reports/:id/send POST/api/v1/dashboards/:id/send POST/api/v1/audiences/send
		POST/api/v1/subscriptions PUT/api/v1/subscriptions/:id POST/api/v1/alerts POST/api/v1/alerts/backtest PUT/api/v1/alerts/:id POST/api/v1/alerts/:id/mute
		POST/sources/token POST/sources/clear DELETE/api/v1/set-aside POST/sources/feeds/new POST/sources/feeds/address
		POST/api/v1/feeds POST/api/v1/feeds/preview PUT/api/v1/feeds/:id
		POST/alerts/new POST/annotations POST/api/v1/annotations PUT/api/v1/annotations/:id
		POST/formulas/new POST/api/v1/formulas DELETE/api/v1/formulas POST/api/v1/formulas/rename
		GET/choices POST/api/v1/configure POST/api/v1/audiences/rename GET/api/v1/dependents`,
	http.StatusNotFound: `*/setup */login/link GET/login/oidc GET/login/oidc/callback POST/people/logout GET/static/:version/:name */s/:token GET/s/:token/:file */audiences/edit */audiences/rename */audiences/delete
		*/subscriptions/:id/edit POST/subscriptions/:id/pause */subscriptions/:id/delete POST/outbox/:id/resend POST/outbox/:id/discard
		*/channels/:id/edit POST/channels/:id/test */channels/:id/delete
		*/formulas/edit */formulas/rename */formulas/delete */annotations/:id/edit */annotations/:id/delete GET/api/v1/annotations/:id DELETE/api/v1/annotations/:id
		GET/alerts/:id */alerts/:id/edit POST/alerts/:id/check POST/alerts/:id/mute */alerts/:id/delete
		POST/data/keep-field */sources/feeds/:id/edit POST/sources/feeds/:id/pause */sources/feeds/:id/delete
		*/data/name */data/name/ids */data/delete */data/delete-days */import/:id GET/memory/family POST/attached/archive */attached/detach
		GET/reports/:id GET/reports/:id/runs/:scheduled */reports/:id/edit POST/reports/:id/copy */reports/:id/place */reports/:id/delete
		GET/dashboards/:id */dashboards/:id/edit */dashboards/:id/delete */people/edit POST/people/password POST/people/remove POST/tokens/remove
		GET/api/v1/channels/:id DELETE/api/v1/channels/:id POST/api/v1/channels/:id/test GET/api/v1/reports/:id/preview GET/api/v1/dashboards/:id/preview
		GET/api/v1/subscriptions/:id DELETE/api/v1/subscriptions/:id POST/api/v1/outbox/:id/resend DELETE/api/v1/outbox/:id
		GET/api/v1/feeds/:id DELETE/api/v1/feeds/:id POST/api/v1/feeds/:id/pause POST/api/v1/feeds/:id/resume
		GET/api/v1/alerts/:id DELETE/api/v1/alerts/:id POST/api/v1/alerts/:id/check POST/api/v1/alerts/:id/unmute GET/api/v1/alerts/:id/history GET/api/v1/alerts/:id/backtest
		GET/api/v1/reports/:id DELETE/api/v1/reports/:id GET/api/v1/reports/:id/runs GET/api/v1/reports/:id/runs/:scheduled
		GET/api/v1/dashboards/:id DELETE/api/v1/dashboards/:id DELETE/api/v1/links/:id`,
}

// byRoute turns admitted or otherStatuses round. Its keys are such as GET/login.
func byRoute[Heading comparable](table map[Heading]string) map[string]Heading {
	headings := map[string]Heading{}
	for heading, routes := range table {
		for route := range strings.FieldsSeq(routes) {
			headings[strings.Replace(route, "*", "GET", 1)], headings[strings.Replace(route, "*", "POST", 1)] = heading, heading
		}
	}
	return headings
}

func TestEveryRouteAdmitsOnlyItsRoles(t *testing.T) {
	t.Parallel()
	people := []account.Role{account.Viewer, account.Editor, account.Admin}
	s := newTeam(t, people...)
	reports := report.New(s.service)
	saved, err := reports.Create(t.Context(), "ann", report.Definition{Heading: report.Heading{Title: "VIPs"}, Analysis: "count", Params: "q=vip"})
	must(t, err)
	link, err := reports.Share(t.Context(), "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{})
	must(t, err)
	s.expect(t, 200, nil, "GET", "/s/"+link.Token, nil)

	// Each caller's name begins with its role.
	callers := map[string]http.Header{
		"nobody":                    nil,
		"nobody with a share token": {"Authorization": {"Bearer " + link.Token}, "Cookie": {"rollcall_session=" + link.Token}},
		"recorder token":            s.bearer(t, "recorder", account.Recorder),
		"collector token":           {"Authorization": {"Bearer " + s.collector(t, account.Allowance{Names: []string{"signin"}})}},
	}
	for _, role := range people {
		callers[string(role)+" token"], callers[string(role)+" session"] = s.bearer(t, string(role), role), s.login(t, role)
	}

	roles, statusOf := byRoute(admitted), byRoute(otherStatuses)
	unused := slices.AppendSeq(slices.Collect(maps.Keys(roles)), maps.Keys(statusOf))
	for _, route := range s.Routes() {
		key := strings.Replace(route.Method, "HEAD", "GET", 1) + route.Path
		unused = slices.DeleteFunc(unused, func(listed string) bool { return listed == key })
		if roles[key] == "" {
			t.Errorf("%s is not listed", key)
			continue
		}
		for name, header := range callers {
			role, inSession := strings.Fields(name)[0], strings.HasSuffix(name, "session")
			var form url.Values
			if route.Method+route.Path == "POST/login" {
				form = credentials("viewer", goodPassword) // a wrong password would look like a refusal
			} else if route.Path == "/logout" && inSession {
				header = s.login(t, account.Role(role)) // one to spare
			}
			answer := s.as(t, header, route.Method, strings.ReplaceAll(route.Path, ":", ""), form)
			status, says := answer.Code, answer.Header().Get("Location")+answer.Body.String()
			wantRefusal := func(wantStatus int, cause string) {
				if status != wantStatus || !strings.Contains(says, cause) {
					t.Errorf("%s %s as %s: status %d, want %d and %q in %.300s", route.Method, route.Path, name, status, wantStatus, cause, says)
				}
			}
			switch admits := slices.Contains(strings.Fields(roles[key]), role); {
			case roles[key] == "collector recorder editor admin" && (inSession || role == "nobody"):
				wantRefusal(http.StatusUnauthorized, "token")
			case admits && route.Path == "/password" && !inSession:
				wantRefusal(http.StatusForbidden, "token")
			case admits:
				if want := cmp.Or(statusOf[key], http.StatusOK); status != want {
					t.Errorf("%s %s as %s: status %d, want %d", route.Method, route.Path, name, status, want)
				}
				if strings.HasPrefix(says, "/login") && route.Path != "/logout" {
					t.Errorf("%s %s sends %s to log in", route.Method, route.Path, name)
				}
			case role != "nobody":
				wantRefusal(http.StatusForbidden, "the role "+role+" may not")
			case strings.HasPrefix(route.Path, "/api/v1/") || route.Path == "/metrics" || header != nil:
				wantRefusal(http.StatusUnauthorized, "token")
			default:
				wantRefusal(http.StatusSeeOther, "/login")
			}
		}
	}
	for _, key := range unused {
		t.Errorf("%s is listed, but is not a route", key)
	}
}
