package web_test

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	handlers "rollcall/handlers/team"
	"rollcall/service/account"
	"rollcall/views/ui"
	"rollcall/web"
)

// behindProxy trusts the address that httptest's requests come from.
var behindProxy = handlers.WaysIn{Header: "x-user", Proxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32")}}

func vouched(names ...string) http.Header { return http.Header{"X-User": names} }

func TestAHeaderIsBelievedOnlyFromItsProxy(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	for _, name := range []string{"admin", "张三"} {
		must(t, s.accounts.AddPersonWithoutPassword(t.Context(), account.CommandLine, name, account.Admin))
	}
	signedOn, err := s.accounts.SignOn(t.Context(), account.Identity{Issuer: "https://id.test", Subject: "1", Names: []string{"ann"}, Role: account.Admin})
	must(t, err)
	cookie, token := s.login(t, account.Viewer)["Cookie"], s.bearer(t, "job", account.Viewer)["Authorization"]

	s.restart(t, web.Config{WaysIn: behindProxy})
	const isViewer = "the role viewer may not"
	for name, c := range map[string]struct {
		header http.Header
		status int
		says   string
	}{
		"an account":              {vouched("ADMIN"), 200, ""},
		"a Chinese name":          {vouched("张三"), 200, ""},
		"no header":               {nil, 303, ""},
		"no account":              {http.Header{"X-User": {"bo"}, "Cookie": cookie}, 403, "no such account"},
		"a look-alike":            {vouched("admİn"), 403, "no such account"},
		"the name at a provider":  {vouched("ann"), 403, "no such account"},
		"a provider's person":     {vouched(signedOn.Name), 403, "no such account"},
		"twice":                   {vouched("admin", "viewer"), 403, "more than one"},
		"twice, once empty":       {vouched("admin", ""), 403, "more than one"},
		"twice, joined":           {vouched("admin, viewer"), 403, "no such account"},
		"with another's cookie":   {http.Header{"X-User": {"admin"}, "Cookie": cookie}, 200, ""},
		"empty, with a cookie":    {http.Header{"X-User": {""}, "Cookie": cookie}, 403, isViewer},
		"with a token":            {http.Header{"X-User": {"admin"}, "Authorization": token}, 403, isViewer},
		"with a token that fails": {http.Header{"X-User": {"admin"}, "Authorization": {"Bearer x"}}, 401, "token is wrong"},
	} {
		if answer := s.as(t, c.header, "GET", "/people", nil); answer.Code != c.status || !strings.Contains(answer.Body.String(), c.says) {
			t.Errorf("%s: status %d and %q, want %d and %q", name, answer.Code, textOf(t, answer, "[role=alert]"), c.status, c.says)
		}
	}
	s.expect(t, 403, http.Header{"X-User": {"admin"}, "Sec-Fetch-Site": {"cross-site"}}, "POST", "/people/remove?name=viewer", nil)
	left := vouched("admin")
	left["Cookie"] = s.expect(t, 303, left, "POST", "/logout", nil).Header()["Set-Cookie"]
	if said := textOf(t, s.expect(t, 200, left, "GET", "/people", nil), ".done"); !strings.Contains(said, "Log out there") {
		t.Errorf("logging out says %q", said)
	}
	if s.expect(t, 303, vouched("admin"), "GET", "/login?next=/people", nil).Header().Get("Location") != "/people" {
		t.Error("the login page does not lead on")
	}

	// The answer to a form, with its secret, is repeated only for its own sender.
	form := url.Values{ui.FormKeyParam: {"k"}, "name": {"shop"}, "role": {"recorder"}}
	s.expect(t, 200, vouched("admin"), "POST", "/tokens", form)
	s.expect(t, 200, vouched("admin"), "POST", "/tokens", form)
	s.expect(t, 403, vouched("viewer"), "POST", "/tokens", form)

	link, err := s.accounts.LinkToken(t.Context(), account.CommandLine, "admin")
	must(t, err)
	rescued := sessionIn(s.expect(t, 303, vouched("bo"), "POST", "/login/link?token="+url.QueryEscape(link), nil))
	rescued["X-User"] = []string{"bo"}
	s.expect(t, 200, rescued, "GET", "/people", nil)
	s.expect(t, 303, rescued, "POST", "/logout", nil)
	s.expect(t, 403, rescued, "GET", "/people", nil)

	elsewhere := handlers.WaysIn{Header: "X-User", Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.1/32")}}
	s.restart(t, web.Config{WaysIn: elsewhere, TrustedProxies: behindProxy.Proxies})
	s.expect(t, 401, http.Header{"X-User": {"admin"}, "X-Forwarded-For": {"10.0.0.1"}}, "GET", "/api/v1/catalog", nil)
}

func TestNoRouteTakesAPasswordOnceTheyAreOff(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	viewer := s.login(t, account.Viewer)
	setup, err := s.accounts.SetupToken(t.Context())
	must(t, err)
	ways := behindProxy
	ways.NoPasswords = true
	s.restart(t, web.Config{WaysIn: ways})
	s.expect(t, 401, viewer, "GET", "/api/v1/catalog", nil)

	refused := func(who http.Header, method, target, name string) {
		t.Helper()
		form := url.Values{"name": {name}, "role": {"viewer"}, "old": {goodPassword}, "password": {goodPassword}}
		if said := textOf(t, s.expect(t, 403, who, method, target, form), "[role=alert]"); said != "Passwords are turned off on this server." {
			t.Errorf("%s %s says %q", method, target, said)
		}
	}
	refused(nil, "POST", "/login", "viewer")
	refused(nil, "GET", "/setup?token="+setup, "ann")
	refused(nil, "POST", "/setup?token="+setup, "ann")
	refused(vouched("viewer"), "POST", "/password", "")
	must(t, s.accounts.AddPersonWithoutPassword(t.Context(), account.CommandLine, "admin", account.Admin))
	refused(vouched("admin"), "POST", "/people", "bo")
	refused(vouched("admin"), "POST", "/people/password?name=viewer", "")
	for target, who := range map[string]http.Header{"/login": nil, "/password": vouched("admin"), "/people": vouched("admin"), "/people/edit?name=viewer": vouched("admin")} {
		if strings.Contains(s.expect(t, 200, who, "GET", target, nil).Body.String(), `type="password"`) {
			t.Errorf("%s asks for a password", target)
		}
	}

	s.expect(t, 303, vouched("admin"), "POST", "/people", url.Values{"name": {"bo"}, "role": {"viewer"}})
	token, err := s.accounts.LinkToken(t.Context(), account.CommandLine, "bo")
	must(t, err)
	s.expect(t, 200, sessionIn(s.expect(t, 303, nil, "POST", "/login/link?token="+url.QueryEscape(token), nil)), "GET", "/api/v1/catalog", nil)
}
