package web_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/service/account"
)

func TestTheWaysInFitTheRole(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin, account.Editor, account.Viewer)
	must(t, s.service.Delete(t.Context(), "signin"))
	must(t, s.service.Delete(t.Context(), "register"))
	for role, want := range map[account.Role]shown{
		account.Admin:  {"#ways a": "Upload it here | Get the address | Connect it | Scan for them", "#navigation [open] summary": "Data"},
		account.Editor: {"#ways a": "Upload it here | Get the address", "#ways strong": "Ask an admin"},
		account.Viewer: {"#ways, main pre": "", ".blank": "an editor or an admin"},
	} {
		wantAll(t, s.expect(t, 200, s.login(t, role), "GET", "/", nil), want)
	}
}

func TestTheStarterDashboardIsOfferedUntilItIsMade(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin, account.Viewer)
	admin := s.login(t, account.Admin)
	offers := func(want string, paths ...string) {
		t.Helper()
		for _, path := range paths {
			wantAll(t, s.expect(t, 200, admin, "GET", path, nil), shown{"#offer": want})
		}
	}
	press := func() string {
		return s.expect(t, 303, admin, "POST", "/dashboards/starter", nil).Header().Get("Location")
	}
	wantAll(t, s.expect(t, 200, s.login(t, account.Viewer), "GET", "/", nil), shown{"#offer": ""})
	offers("Active users by city", "/", "/dashboards", "/sources")
	wantAll(t, s.expect(t, 200, admin, "GET", "/reports", nil), shown{".shelf li": ""})

	first := press()
	if second := press(); second != first {
		t.Errorf("a second press leads to %s, and the first to %s", second, first)
	}
	offers("", "/", "/dashboards", "/sources")
	wantAll(t, s.expect(t, 200, admin, "GET", first, nil), shown{"#next-steps": "Send it every morning", ".tile:first-child .stat-value": "2"})
	if log := s.expect(t, 200, admin, "GET", "/log", nil).Body.String(); strings.Count(log, "from the data") != 1 {
		t.Error("the log does not have one line for it")
	}

	// New data gives another, and leaves the first as it is.
	s.record(t, "login", "2037-12-09", "1")
	must(t, s.service.Delete(t.Context(), "signin"))
	offers("Active users", "/dashboards")
	offers("", "/")
	wantAll(t, s.expect(t, 200, admin, "GET", press(), nil), shown{"h1": "Morning report 2"})
}

func TestFromATokenToAnSDKsRevenue(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	admin := s.login(t, account.Admin)
	made := documentOf(t, s.expect(t, 200, admin, "POST", "/sources/token", url.Values{"name": {"sdk"}}))
	token := made.Find("#secret pre").Text()
	if lines := made.Find("#sdks pre"); strings.Count(lines.Text(), token) != 3 || strings.Contains(lines.Eq(2).Text(), token) {
		t.Errorf("the token belongs in every line but a web page's: %s", words(lines))
	}
	wantAll(t, s.expect(t, 409, admin, "POST", "/sources/token", url.Values{"name": {"sdk"}}), shown{"#name-mistake": "sdk", "#secret": ""})
	s.batch(t, token, `{"type":"track","event":"Order Completed","userId":"1","properties":{"discount":1,"revenue":19.9}}`)
	page := s.expect(t, 200, admin, "GET", "/", nil)
	wantAll(t, page, shown{"#offer code": "Order Completed | revenue"})
	page = s.follow(t, admin, s.resend(t, 303, admin, page, "#offer form:has([name=keep-amount])", url.Values{"keep-amount": {"revenue"}}))
	wantAll(t, page, shown{"#offer": "Revenue per user", "#offer code": ""})
}
