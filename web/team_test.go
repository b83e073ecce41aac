package web_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"rollcall/service/account"
	"rollcall/web"
)

const goodPassword = "correct horse"

// team is the shop behind a login. Its people are named after their roles.
type team struct {
	*site
	accounts *account.Accounts
}

func newTeam(t *testing.T, roles ...account.Role) *team {
	t.Helper()
	s := &team{site: shop(t)}
	s.restart(t, web.Config{})
	for _, role := range roles {
		must(t, s.accounts.AddPerson(t.Context(), account.CommandLine, string(role), role, goodPassword))
	}
	return s
}

// restart puts a new server on the same store.
func (s *team) restart(t *testing.T, config web.Config) {
	s.accounts = account.New(s.service)
	config.Service, config.Accounts, config.Log = s.service, s.accounts, slog.New(slog.NewTextHandler(t.Output(), nil))
	s.Server = web.New(config)
}

// as sends a request with these headers, and with a form if it is not nil.
func (s *team) as(t *testing.T, who http.Header, method, target string, form url.Values) *httptest.ResponseRecorder {
	r := request(t, method, target, strings.NewReader(form.Encode()))
	if who != nil {
		r.Header = who.Clone()
	}
	if form != nil {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return s.send(r)
}

// expect is as, with a check of the status.
func (s *team) expect(t *testing.T, status int, who http.Header, method, target string, form url.Values) *httptest.ResponseRecorder {
	t.Helper()
	answer := s.as(t, who, method, target, form)
	if answer.Code != status {
		t.Fatalf("%s %s: status %d, want %d: %.300s", method, target, answer.Code, status, answer.Body)
	}
	return answer
}

func credentials(name, password string) url.Values {
	return url.Values{"name": {name}, "password": {password}}
}

func sessionIn(answer *httptest.ResponseRecorder) http.Header {
	cookie, _, _ := strings.Cut(answer.Header().Get("Set-Cookie"), ";")
	return http.Header{"Cookie": {cookie}}
}

func (s *team) login(t *testing.T, role account.Role) http.Header {
	t.Helper()
	return sessionIn(s.expect(t, 303, nil, "POST", "/login", credentials(string(role), goodPassword)))
}

func (s *team) bearer(t *testing.T, name string, role account.Role) http.Header {
	t.Helper()
	token, err := s.accounts.AddToken(t.Context(), account.CommandLine, name, role)
	must(t, err)
	return http.Header{"Authorization": {"Bearer " + token}}
}
