package web_test

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/web"
)

func (s *site) toShare(t *testing.T, title, analysis, params string) report.Subject {
	t.Helper()
	saved, err := report.New(s.service).Create(t.Context(), "ada-the-author",
		report.Definition{Heading: report.Heading{Title: title}, Analysis: analysis, Params: params})
	must(t, err)
	return report.Subject{Kind: report.ReportKind, ID: saved.ID}
}

func (s *site) boardToShare(t *testing.T, reports ...report.Subject) report.Subject {
	t.Helper()
	layout := report.Layout{Heading: report.Heading{Title: "Board"}}
	for _, r := range reports {
		layout.Tiles = append(layout.Tiles, report.Tile{Report: r.ID})
	}
	board, err := report.New(s.service).CreateDashboard(t.Context(), "ada-the-author", layout)
	must(t, err)
	return report.Subject{Kind: report.DashboardKind, ID: board.ID}
}

type madeLink struct{ ID, URL string }

func (l madeLink) path() string { return strings.TrimPrefix(l.URL, "http://localhost:8080") }

func (s *site) link(t *testing.T, subject report.Subject, body string) madeLink {
	t.Helper()
	return decode[madeLink](t, s.call(t, "POST /"+string(subject.Kind)+"s/"+subject.ID+"/links", body), http.StatusOK)
}

func TestLinksAreMadeListedAndRevokedOnTheSharePage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const title = "<b>Sign-ins</b>"
	page := "/share?kind=report&id=" + s.toShare(t, title, "count", "q=signin&to=yesterday").ID
	s.link(t, s.boardToShare(t), `{}`)
	wantShown(t, s.get(t, page), http.StatusOK, "main h2", "Share "+title+" | No links yet")
	wantShown(t, s.press(t, page, "expires=soon"), http.StatusBadRequest, "#expires-mistake", "not a lifetime")
	wantShown(t, s.press(t, page, "password=short"), http.StatusBadRequest, "#password-mistake", "8 characters")
	wantShown(t, s.press(t, page, "password=short&frozen=true"), http.StatusBadRequest, "[name=frozen][checked]", "true")
	wantShown(t, s.get(t, "/share?kind=report&id=gone"), http.StatusNotFound, "[role=alert]", "no such report")
	wantShown(t, s.get(t, "/share?kind=chart&id=1"), http.StatusBadRequest, "[role=alert]", "a report or a dashboard")

	if status := s.press(t, page, "frozen=true&expires=7d").Code; status != http.StatusSeeOther {
		t.Errorf("making a link has the status %d", status)
	}
	wantShown(t, s.get(t, page), http.StatusOK, "#links p", "It expires 17 Dec 2037, 12:00.")
	wantShown(t, s.get(t, "/share"), http.StatusOK, "main h2", "2 links")
	listed := s.page(t, page, http.StatusOK).Find("#links li")
	link := madeLink{URL: words(listed.Find("pre"))}
	s.play(t, []scenario{{"visit", link.path(), http.StatusOK, shown{
		"h1": title, ".stat-value": "2", "#provenance > span": "frozen | Computed 10 Dec 2037, 12:00 | Asia/Shanghai", "nav": "简体中文",
	}}})

	for range 2 {
		if answer := s.press(t, listed.Find("form").AttrOr("action", ""), ""); answer.Code != http.StatusSeeOther {
			t.Errorf("revoking has the status %d", answer.Code)
		}
	}
	wantShown(t, s.get(t, "/share"), http.StatusOK, "#links h3", "Board")
	wantShown(t, s.get(t, link.path()), http.StatusNotFound, "h1", "does not open anything")
}

func TestVisitorsGetTheAnswerAndNothingElse(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "secret-event", "2037-12-08", "1", "secret-user")
	s.record(t, "secret-event", "2037-12-09", "1", "secret-user")
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "active", Query: "signin or secret-event"}))
	s.loseDay(t, "secret-event", "2037-12-08")
	s.recordOrders(t)
	// These take the place of a sample: most ask for more of the answer, and the count's CSV is compared below.
	own := map[string]string{
		"count": "q=active", "trend": "q=active&by=city", "retention": "start=register&return=active&by=city",
		"funnel": "step=register&step=active", "overlap": "q=active&q=vip",
	}
	var subjects []report.Subject
	for _, analysis := range service.Analyses() {
		if analysis.Totals {
			params := cmp.Or(own[analysis.Name], sampleAbout(analysis, "active"))
			subjects = append(subjects, s.toShare(t, analysis.Name, analysis.Name, params+"&from=2037-12-07"))
		}
	}
	if !strings.Contains(s.get(t, "/api/v1/count?q=active&from=2037-12-07").Body.String(), "secret-event") {
		t.Fatal("the notes have no name to hide")
	}
	board := s.boardToShare(t, subjects...)
	for _, subject := range append(subjects, board) {
		for _, sharing := range []string{`{}`, `{"frozen":true}`} {
			path := s.link(t, subject, sharing).path()
			targets := []string{path}
			for _, a := range s.page(t, path, http.StatusOK).Find("a[href]").EachIter() {
				if href := a.AttrOr("href", ""); strings.HasPrefix(href, path+"/") {
					targets = append(targets, href)
				} else if !strings.HasPrefix(href, "#") && href != "?lang=zh-CN" {
					t.Errorf("a visitor is led to %s", href)
				}
			}
			if len(targets) == 1 {
				t.Errorf("%v offers no CSV", subject)
			}
			for _, target := range targets {
				s.givesNothingAway(t, target, subject.ID)
			}
		}
	}
	path := s.link(t, board, `{}`).path()
	wantShown(t, s.get(t, path), http.StatusOK, ".notes", service.FunnelOrderNote)
	wantShown(t, s.get(t, path), http.StatusOK, ".notes", "Partial numbers may leave some users out")
	if got, want := s.get(t, path+"/1.csv").Body.String(), s.get(t, "/api/v1/count?q=active&from=2037-12-07&format=csv").Body.String(); got != want {
		t.Errorf("the CSV is %q, want %q", got, want)
	}
}

func (s *site) givesNothingAway(t *testing.T, target, subjectID string) {
	t.Helper()
	answer := s.get(t, target)
	if h := answer.Header(); answer.Code != http.StatusOK || h.Get("Cache-Control") != "no-store" || !strings.Contains(h.Get("X-Robots-Tag"), "noindex") {
		t.Errorf("%s: status %d, headers %v", target, answer.Code, h)
	}
	for _, hidden := range []string{"secret-", "signin", "ada-the-author", subjectID} {
		if _, after, found := strings.Cut(answer.Body.String(), hidden); found {
			t.Errorf("%s gives away %s%.60s", target, hidden, after)
		}
	}
	if s.get(t, target+"?q=vip&where=vip&from=2037-12-09&format=txt&%zz").Body.String() != answer.Body.String() {
		t.Errorf("parameters change %s", target)
	}
}

func TestDeadLinksAllGetOnePage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	subject := s.toShare(t, "Sign-ins", "count", "q=signin")
	expired, revoked, good := s.link(t, subject, `{"expires":"1d"}`), s.link(t, subject, `{"password":"open sesame"}`), s.link(t, subject, `{}`)
	expectAnswer(t, s.call(t, "DELETE /links/"+revoked.ID, ""), "")
	failure(t, s.call(t, "DELETE /links/"+revoked.ID, ""), http.StatusNotFound)
	later := s.peer(t, service.Config{Now: func() time.Time { return now.AddDate(0, 0, 1) }})
	unknown := later.get(t, "/s/unknown").Body.String()
	for _, answer := range []*httptest.ResponseRecorder{
		later.get(t, expired.path()), later.get(t, expired.path()+"/1.csv"), later.get(t, revoked.path()), later.get(t, "/s/"+good.ID),
		later.get(t, good.path()+"/2.csv"), later.press(t, revoked.path(), "password=open+sesame"),
	} {
		if answer.Code != http.StatusNotFound || answer.Body.String() != unknown {
			t.Errorf("status %d and another page: %s", answer.Code, answer.Body)
		}
	}
	if listed := decode[struct{ Links []madeLink }](t, later.call(t, "GET /links", ""), http.StatusOK).Links; len(listed) != 1 || listed[0] != good {
		t.Errorf("the links are %v, want only %v", listed, good)
	}
}

func TestAPasswordOpensOnlyItsLink(t *testing.T) {
	t.Parallel()
	s := shop(t)
	subject := s.toShare(t, "Sign-ins", "count", "q=signin")
	path, twin := s.link(t, subject, `{"password":"open sesame"}`).path(), s.link(t, subject, `{"password":"open sesame"}`).path()
	wantShown(t, s.get(t, path), http.StatusUnauthorized, "title", "needs a password")
	wantShown(t, s.get(t, path+"/1.csv"), http.StatusUnauthorized, "h1", "needs a password")
	wantShown(t, s.press(t, path, "password=open+barley"), http.StatusUnauthorized, "#password-mistake", "wrong")
	cookie, err := http.ParseSetCookie(s.press(t, path, "password=open+sesame").Header().Get("Set-Cookie"))
	must(t, err)
	if cookie.Path != path || !cookie.HttpOnly {
		t.Errorf("the cookie is %v", cookie)
	}
	for target, status := range map[string]int{path: http.StatusOK, path + "/1.csv": http.StatusOK, twin: http.StatusUnauthorized} {
		r := request(t, http.MethodGet, target, nil)
		r.AddCookie(cookie)
		if got := s.send(r).Code; got != status {
			t.Errorf("%s has the status %d with the cookie, want %d", target, got, status)
		}
	}
}

func TestAFailingLinkTellsNeitherItsCauseNorTheLogItsToken(t *testing.T) {
	t.Parallel()
	direct := shop(t)
	path := direct.link(t, direct.toShare(t, "Joined", "count", "q=register"), `{}`).path()
	direct.record(t, "registered", "2037-12-09", "1")
	must(t, direct.service.Delete(t.Context(), "register"))
	network := direct.redis.Proxy(t)
	var log bytes.Buffer
	s := &site{Server: web.New(web.Config{Service: direct.peer(t, service.Config{Redis: network.URL}).service, Log: slog.New(slog.NewTextHandler(&log, nil))})}
	s.play(t, []scenario{{"a name is gone", path, http.StatusOK, shown{"[role=alert]": "This report could not be answered."}}})
	wantShown(t, s.get(t, path+"/1.csv"), http.StatusServiceUnavailable, "h1", "cannot be shown")

	network.Cut()
	answer := s.get(t, path)
	if answer.Code != http.StatusServiceUnavailable || strings.Contains(answer.Body.String(), "Redis") {
		t.Errorf("without Redis: status %d, %s", answer.Code, answer.Body)
	}
	if !strings.Contains(log.String(), "Redis") || strings.Contains(log.String(), strings.TrimPrefix(path, "/s/")) {
		t.Errorf("the log should have the cause and no token: %s", &log)
	}
}

func TestLinksAreLoggedAndLieUnderTheBaseURL(t *testing.T) {
	t.Parallel()
	s := shop(t)
	accounts := account.New(s.service)
	token, err := accounts.AddToken(t.Context(), account.Actor{Name: "ada"}, "robot", account.Editor)
	must(t, err)
	s.Server = web.New(web.Config{Service: s.service, Accounts: accounts, BaseURL: url.URL{Scheme: "https", Host: "example.com", Path: "/stats"}})
	call := func(line, body string) *httptest.ResponseRecorder {
		r := apiRequest(t, line, body)
		r.Header.Set("Authorization", "Bearer "+token)
		return s.send(r)
	}
	link := decode[madeLink](t, call("POST /reports/"+s.toShare(t, "Sign-ins", "count", "q=signin").ID+"/links", `{"frozen":false,"expires":"30d"}`), http.StatusOK)
	path := strings.TrimPrefix(link.URL, "https://example.com")
	if csv := s.page(t, path, http.StatusOK).Find("a.csv").AttrOr("href", ""); !strings.HasPrefix(path, "/stats/s/") || csv != path+"/1.csv" {
		t.Errorf("the link is %s, and its CSV %s", link.URL, csv)
	}
	expectAnswer(t, call("DELETE /links/"+link.ID, ""), "")
	lines, err := accounts.Activities(t.Context(), 0, 2)
	must(t, err)
	for i, action := range []account.Action{account.Revoked, account.Shared} {
		if want := (account.Activity{Time: now, Who: "token robot", Action: action, What: `the report "Sign-ins", by the live link ` + link.ID}); lines[i] != want {
			t.Errorf("the log has %v, want %v", lines[i], want)
		}
	}
}
