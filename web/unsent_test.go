package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service/account"
	"rollcall/service/report"
)

// filledForm returns the action of a response's form, and the fields that a browser would send with these typed in.
func filledForm(t *testing.T, answer *httptest.ResponseRecorder, selector string, typed url.Values) (action string, fields url.Values) {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(strings.NewReader(answer.Body.String()))
	must(t, err)
	form := page.Find(selector)
	if form.Length() != 1 {
		t.Fatalf("the page has %d of %s, and says %.300q", form.Length(), selector, words(page.Find("main")))
	}
	fields = url.Values{}
	for _, control := range form.Find("input[name], textarea").EachIter() {
		fields.Add(control.AttrOr("name", ""), control.AttrOr("value", control.Text()))
	}
	maps.Copy(fields, typed)
	return form.AttrOr("action", ""), fields
}

// resend submits a response's form with these fields typed in, and checks the status.
func (s *team) resend(t *testing.T, status int, who http.Header, answer *httptest.ResponseRecorder, selector string, typed url.Values) *httptest.ResponseRecorder {
	t.Helper()
	action, fields := filledForm(t, answer, selector, typed)
	return s.expect(t, status, who, "POST", action, fields)
}

func TestAFormOutlivesItsSession(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor)
	pass := s.movableClock(t)
	editor := s.login(t, account.Editor)
	pass(account.SessionLifetime - time.Second)
	s.expect(t, 200, editor, "GET", "/data/new-tag", nil)
	pass(time.Second)
	s.expect(t, 303, editor, "GET", "/data/new-tag", nil)

	// Blanks make it as large as a form may be, without as many ids to store.
	form := url.Values{"form-key": {"a"}, "tag": {"late"}, "ids": {"1\n2\n" + breakout}}
	form.Set("ids", form.Get("ids")+strings.Repeat(" ", 5_000_000-len(form.Encode())-len("&keep=")))
	asked := s.expect(t, 401, editor, "POST", "/data/new-tag", form)
	offered := s.resend(t, 200, sessionIn(asked), asked, "form", credentials("editor", goodPassword))
	editor = sessionIn(offered)
	s.expect(t, 404, editor, "GET", "/data/name?name=late", nil)
	action, fields := filledForm(t, offered, "#unsent", nil)
	if action != "/data/new-tag" || fields.Encode() != form.Encode() {
		t.Fatalf("the page sends %.200s to %s", fields.Encode(), action)
	}
	s.expect(t, 303, editor, "POST", action, fields)
	s.expect(t, 200, editor, "GET", "/data/name?name=late", nil)
}

func TestAnUnsentFormAsksForItsPasswordAgain(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	asked := s.expect(t, 401, nil, "POST", "/people", url.Values{"name": {"bo"}, "role": {"viewer"}, "password": {"open sesame"}})
	ticket := sessionIn(asked)
	asked = s.resend(t, 401, ticket, asked, "form", credentials("admin", "a guess"))
	offered := s.resend(t, 200, ticket, asked, "form", credentials("admin", goodPassword))
	if pages := asked.Body.String() + offered.Body.String(); strings.Contains(pages, "sesame") || strings.Contains(pages, goodPassword) {
		t.Error("a page holds a password")
	}
	s.resend(t, 303, sessionIn(offered), offered, "#unsent:has([type=password][required])", url.Values{"password": {"open sesame"}})
	s.expect(t, 303, nil, "POST", "/login", credentials("bo", "open sesame"))
}

func TestALoginThatCarriesAFormCannotBeRepeatedAfterLoggingOut(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor)
	jar, err := cookiejar.New(nil)
	must(t, err)
	site := &url.URL{Scheme: "http", Host: "localhost"}
	post := func(status int, target string, form url.Values) *httptest.ResponseRecorder {
		t.Helper()
		browser := &http.Request{Header: http.Header{}}
		for _, cookie := range jar.Cookies(site) {
			browser.AddCookie(cookie)
		}
		answer := s.expect(t, status, browser.Header, "POST", target, form)
		jar.SetCookies(site, (&http.Response{Header: answer.Header()}).Cookies())
		return answer
	}
	_, login := filledForm(t, post(401, "/reports/new", keyedReport("a", "Mine")), "form", credentials("editor", goodPassword))
	post(401, "/reports/new", keyedReport("b", "In another tab"))
	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err()) // logging in writes nothing
	post(200, "/login", login)
	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "0").Err())
	post(303, "/logout", nil)

	post(401, "/login", login)
	_, retyped := filledForm(t, post(401, "/login", login), "form", url.Values{"password": {goodPassword}})
	wantPage(t, post(200, "/login", retyped), 200, shown{"#unsent #title": "Mine"})
}

// carrying is a login that carries a form with a title, and the cookie that goes with it.
func carrying(target, title string) (http.Header, url.Values) {
	form := credentials("editor", goodPassword)
	maps.Copy(form, url.Values{"ticket": {"a"}, "unsent-target": {target}, "unsent:title": {title}})
	return http.Header{"Cookie": {"rollcall_login_ticket=a"}}, form
}

func TestAButtonLeadsBackToItsPageAfterTheLogin(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	from := http.Header{"Referer": {"http://localhost:8080/data/delete?name=vip"}}
	answer := s.expect(t, 303, from, "POST", "/data/delete?name=vip", url.Values{"form-key": {"a"}})
	if got := answer.Header().Get("Location"); got != "/login?next=%2Fdata%2Fdelete%3Fname%3Dvip" {
		t.Errorf("it leads to %s", got)
	}
}

func TestOnlyOurOwnFormsAreOfferedAgain(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor)
	ticket, carried := carrying("//example.test/", "planted")
	for target, form := range map[string]url.Values{"/reports/new": keyedReport("a", "planted"), "/login": carried} {
		if page := s.expect(t, 403, http.Header{"Sec-Fetch-Site": {"cross-site"}}, "POST", target, form).Body.String(); strings.Contains(page, "planted") {
			t.Errorf("%s offers another site's form", target)
		}
	}
	if action, _ := filledForm(t, s.expect(t, 200, ticket, "POST", "/login", carried), "#unsent", nil); action != "/" {
		t.Errorf("the form goes to %s", action)
	}
}

func TestAFormOutlivesItsSendersRole(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	person := s.login(t, account.Viewer)
	refused := s.expect(t, 403, person, "POST", "/reports/new", keyedReport("a", "VIPs"))
	must(t, s.accounts.SetRole(t.Context(), account.CommandLine, "viewer", account.Editor))
	s.resend(t, 303, person, refused, "#unsent:has([type=text][value=VIPs])", nil)
	s.wantReports(t, 1)
}

func TestAFormOutlivesItsSubject(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	admin := s.bearer(t, "ann", account.Admin)
	for _, c := range []struct {
		target string
		typed  url.Values
		// sentTo is where the page sends the form, if anywhere.
		sentTo string
	}{
		{"/reports/gone/edit", keyedReport("a", "Mine"), "/reports/new"},
		{"/dashboards/gone/edit", url.Values{"title": {"Mine"}, "version": {"3"}}, "/dashboards/new"},
		{"/audiences/edit?name=loyal", url.Values{"query": {"vip and signin"}}, "/audiences/new"},
		{"/data/name/ids?name=gold", url.Values{"ids": {"1\n2"}}, "/data/new-tag"},
		{"/data/name/ids?name=silver", url.Values{"ids": {"1\n2"}, "remove": {"true"}}, ""},
		{"/data/name?name=silver", url.Values{"description": {"Mine"}}, ""},
		{"/people/edit?name=bo", url.Values{"role": {"editor"}}, ""},
	} {
		refused := s.expect(t, 404, admin, "POST", c.target, c.typed)
		action, fields := filledForm(t, refused, "main form, #unsent", nil)
		for name := range c.typed {
			if name != "form-key" && name != "version" && name != "remove" && fields.Get(name) != c.typed.Get(name) {
				t.Errorf("%s keeps %q as %s", c.target, fields.Get(name), name)
			}
		}
		if action != c.sentTo {
			t.Errorf("%s is sent on to %s, want %s", c.target, action, c.sentTo)
		}
		if action == "" {
			wantPage(t, refused, 404, shown{"main button": ""})
		} else {
			s.expect(t, 303, admin, "POST", action, fields)
		}
	}
}

func TestAFullRedisKeepsTheFormAndSaysSoPlainly(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	admin := s.bearer(t, "ann", account.Admin)
	saved, err := report.New(s.service).Create(t.Context(), "ann", report.Definition{Heading: report.Heading{Title: "VIPs"}, Analysis: "count", Params: "q=vip"})
	must(t, err)
	plain := regexp.MustCompile(`Redis at \S+ is full: raise its maxmemory, or delete data["<]`)
	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	refusals := map[string]*httptest.ResponseRecorder{}
	for target, form := range map[string]url.Values{
		"/reports/new":            keyedReport("a", "Mine"),
		"/dashboards/new":         {"title": {"Mine"}},
		"/audiences/new":          {"name": {"Mine"}, "query": {"vip"}},
		"/data/new-tag":           {"tag": {"Mine"}, "ids": {"1"}},
		"/data/name/ids?name=vip": {"ids": {"Mine"}},
		"/tokens":                 {"name": {"Mine"}, "role": {"viewer"}},
		"/people":                 {"name": {"Mine"}, "role": {"viewer"}, "password": {goodPassword}},
	} {
		refusals[target] = s.expect(t, 503, admin, "POST", target, form)
		_, fields := filledForm(t, refusals[target], fmt.Sprintf("form[action=%q]:not(#unsent)", target), nil)
		if !strings.Contains(fields.Encode(), "=Mine") || !plain.MatchString(refusals[target].Body.String()) {
			t.Errorf("%s keeps %s, or does not say that Redis is full", target, fields.Encode())
		}
	}
	event := request(t, "POST", "/api/v1/events", strings.NewReader(`{"event":"signin","user":7}`))
	event.Header = admin
	for _, answer := range []*httptest.ResponseRecorder{s.send(event), s.as(t, admin, "POST", "/reports/"+saved.ID+"/copy", nil)} {
		if !plain.MatchString(answer.Body.String()) {
			t.Errorf("the answer is %s", answer.Body)
		}
	}

	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "0").Err())
	s.expect(t, 303, admin, "POST", "/reports/new", keyedReport("a", "Mine"))
	s.wantReports(t, 2)
}

func TestAStoppedRedisKeepsTheFormAndTellsStrangersNothing(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor)
	editor := s.login(t, account.Editor)
	_ = s.redis.Client.ShutdownNoSave(t.Context()) // a server that stops sends no reply

	refused := s.expect(t, 503, editor, "POST", "/reports/new", keyedReport("a", "Mine"))
	if action, fields := filledForm(t, refused, "#unsent", nil); action != "/reports/new" || fields.Encode() != keyedReport("a", "Mine").Encode() {
		t.Errorf("the page sends %s to %s", fields.Encode(), action)
	}
	ticket, carried := carrying("/reports/new", "Mine")
	login := s.expect(t, 503, ticket, "POST", "/login", carried)
	if _, fields := filledForm(t, login, "form", nil); fields.Get("unsent:title") != "Mine" || fields.Get("password") != "" {
		t.Errorf("the login form holds %s", fields.Encode())
	}
	for _, answer := range []*httptest.ResponseRecorder{
		refused, login, s.expect(t, 503, nil, "GET", "/login", nil), s.expect(t, 503, http.Header{"Authorization": {"Bearer x"}}, "GET", "/api/v1/catalog", nil),
	} {
		if page := answer.Body.String(); !strings.Contains(page, "cannot use Redis") || strings.Contains(page, "Redis at") || strings.Contains(page, `<nav id="navigation"`) {
			t.Errorf("the answer is %s", page)
		}
	}
}
