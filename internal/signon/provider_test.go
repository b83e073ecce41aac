package signon_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"rollcall/internal/signon"
	"rollcall/internal/signontest"
	"rollcall/service/account"
)

func TestTheGroupsScopeIsAskedForOnlyWhereItIsOffered(t *testing.T) {
	issuer := signontest.New(t).Issuer // it offers groups, and not roles
	for want, config := range map[string]signon.Config{
		"openid profile email groups": {GroupsClaim: "groups"},
		"openid profile email":        {GroupsClaim: "roles"},
		"openid roles":                {GroupsClaim: "groups", Scopes: []string{"roles", "openid"}},
	} {
		config.Issuer = issuer
		_, page, err := signon.New(config).Begin(t.Context(), "https://example.test/back")
		if err != nil || !strings.Contains(page, "&scope="+url.QueryEscape(want)+"&") {
			t.Errorf("the page is %s, %v; want the scopes %q", page, err, want)
		}
	}
}

func TestAProvidersConfigurationIsNotTakenOnTrust(t *testing.T) {
	for says, answer := range map[string]http.HandlerFunc{
		"302 Found": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"too large": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat(" ", 1<<20+1)) },
		"did not match the issuer": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"issuer": "https://id.test"}`)
		},
		"authorization endpoint: it must be an https://": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"issuer": "http://%s", "authorization_endpoint": "http://id.test/login"}`, r.Host)
		},
	} {
		server := httptest.NewServer(answer)
		if err := signon.New(signon.Config{Issuer: server.URL}).Check(t.Context()); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
		server.Close()
	}
}

func TestAGrantIsSplitAtItsLastEqualsSign(t *testing.T) {
	for text, want := range map[string]signon.Grant{
		"CN=数据 组,OU=admin = Editor": {Group: "CN=数据 组,OU=admin", Role: account.Editor},
		"admin":                     {},
		"=admin":                    {},
		"it=collector":              {},
	} {
		if got, err := signon.ParseGrant(text); got != want || (err == nil) != (want.Role != "") {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}
