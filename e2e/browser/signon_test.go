package browser_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"rollcall/internal/signontest"
)

func TestSingleSignOn(t *testing.T) {
	t.Parallel()
	provider, p := signontest.New(t), withRedis(t)
	p.run("account", "add", "root", "--role", "admin", "--no-password")
	p.env = append(p.env, "ROLLCALL_OIDC_CLIENT_SECRET="+provider.ClientSecret)
	provider.Give(signontest.Answer{Down: true}) // serve starts all the same
	site := p.start("serve", "--no-passwords", "--oidc-issuer", provider.Issuer, "--oidc-client-id", provider.ClientID,
		"--oidc-role", "staff=viewer", "--oidc-role", "CN=数据,OU=x=admin",
		"--auth-header", "X-User", "--auth-proxy", "192.0.2.1", "--trust-proxy", "127.0.0.1")

	// Every request has a forged header, and claims to come from the proxy.
	forger := desktop
	forger.ExtraHttpHeaders = map[string]string{"X-User": "root", "X-Forwarded-For": "192.0.2.1"}
	b := visit(t, forger, site+"/people")
	b.sees("h1", "Log in")
	click := func(selector string) { b.leave(func() error { return b.Locator(selector).Click() }) }
	signOn := func(answer signontest.Answer) {
		provider.Give(answer)
		click("#sign-on")
		click("#provider")
	}

	// Each of these is an admin's sign-on with one thing wrong.
	const unverified = "could not be verified"
	ann := func() signontest.Answer { return signontest.Member("1", "ann", "staff", "CN=数据,OU=x") }
	for _, c := range []struct {
		spoil  func(*signontest.Answer)
		status int
		says   string
	}{
		{func(a *signontest.Answer) { a.State = "another" }, http.StatusUnauthorized, "not begun in this browser"},
		{func(a *signontest.Answer) { a.Token["nonce"] = "another" }, http.StatusUnauthorized, unverified},
		{func(a *signontest.Answer) { a.Token["aud"] = "another" }, http.StatusUnauthorized, unverified},
		{func(a *signontest.Answer) { a.Token["exp"] = time.Now().Add(-time.Minute).Unix() }, http.StatusUnauthorized, unverified},
		{func(a *signontest.Answer) { a.WrongKey = true }, http.StatusUnauthorized, unverified},
		{func(a *signontest.Answer) { a.Token["groups"] = []string{"sales"} }, http.StatusForbidden, "none of your groups"},
	} {
		answer := ann()
		c.spoil(&answer)
		signOn(answer)
		b.finds("[role=alert]", c.says)
		b.refused(c.status)
	}
	b.audit()
	if listed := string(p.run("account", "list")); strings.Contains(listed, "ann") {
		t.Errorf("the accounts are\n%s", listed)
	}

	b.open(site + "/people")
	signOn(ann())
	b.audit()
	b.finds("#people tbody tr:has-text('ann (sso:')", "single sign-on")
	if listed := string(p.run("account", "list")); !strings.Contains(listed, provider.Issuer) {
		t.Errorf("the accounts are\n%s", listed)
	}
	_, err := b.GoBack()
	must(t, err)
	click("#provider")
	b.finds(".who", "ann")
	click(".who button")
	b.finds(".done", "log out of your identity provider too")

	provider.Give(signontest.Answer{Down: true})
	b.open(strings.TrimSpace(string(p.run("account", "link", "root", "--base-url", site))))
	click("button.primary")
	b.finds(".who", "root")
}
