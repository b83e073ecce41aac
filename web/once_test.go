package web_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/web"
)

// movableClock restarts the server with a clock of its own, and returns what moves that clock on.
func (s *team) movableClock(t *testing.T) (pass func(time.Duration)) {
	var passed atomic.Int64
	svc, err := service.Open(t.Context(), service.Config{Redis: s.redis.URL, Now: func() time.Time { return now.Add(time.Duration(passed.Load())) }})
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	s.service = svc
	s.restart(t, web.Config{})
	return func(d time.Duration) { passed.Add(int64(d)) }
}

func keyedReport(key, title string) url.Values {
	return url.Values{"form-key": {key}, "title": {title}, "analysis": {"count"}, "params": {"q=vip"}}
}

func (s *team) wantReports(t *testing.T, want int) {
	t.Helper()
	saved, err := report.New(s.service).Search(t.Context(), "")
	must(t, err)
	if len(saved) != want {
		t.Fatalf("there are %d reports, want %d", len(saved), want)
	}
}

// pressTogether posts a form to each server at once, and checks that all give the same response, which it returns.
func pressTogether(t *testing.T, who http.Header, target string, form url.Values, servers ...*team) *httptest.ResponseRecorder {
	t.Helper()
	answers := make([]*httptest.ResponseRecorder, len(servers))
	var presses sync.WaitGroup
	for i, server := range servers {
		presses.Go(func() { answers[i] = server.as(t, who, "POST", target, form) })
	}
	presses.Wait()
	gist := func(a *httptest.ResponseRecorder) string {
		return fmt.Sprint(a.Code, a.Header().Get("Location"), len(a.Header().Values("Set-Cookie")), a.Body)
	}
	for _, answer := range answers {
		if gist(answer) != gist(answers[0]) {
			t.Fatalf("one press of %s gives %.300s, and another %.300s", target, gist(answers[0]), gist(answer))
		}
	}
	return answers[0]
}

func TestAFormPostsOnce(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor)
	editor, other := s.login(t, account.Editor), s.bearer(t, "other", account.Editor)
	first := pressTogether(t, editor, "/reports/new", keyedReport("a", "VIPs"), s, s, s, s)
	if cookie := first.Header().Get("Set-Cookie"); !strings.Contains(cookie, base64.RawURLEncoding.EncodeToString([]byte("Saved."))) {
		t.Errorf("the notice is %q", cookie)
	}
	s.wantReports(t, 1)

	for i, next := range []struct {
		who  http.Header
		form url.Values
	}{
		{other, keyedReport("a", "VIPs")},
		{editor, keyedReport("b", "VIPs")},
		{editor, keyedReport("a", "Edited")},
		{editor, keyedReport("a", "VIPs")}, // edited back
		{editor, keyedReport("", "VIPs")},
		{editor, keyedReport("", "VIPs")},
	} {
		s.expect(t, 303, next.who, "POST", "/reports/new", next.form)
		s.wantReports(t, 2+i)
	}
}

func TestAPostOutlivesItsConnection(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	editor := s.bearer(t, "ann", account.Editor)
	dropped, drop := context.WithCancel(t.Context())
	drop()
	r := request(t, "POST", "/reports/new", strings.NewReader(keyedReport("a", "VIPs").Encode())).WithContext(dropped)
	r.Header = http.Header{"Authorization": editor["Authorization"], "Content-Type": {"application/x-www-form-urlencoded"}}
	s.send(r)
	s.wantReports(t, 1)
	s.expect(t, 303, editor, "POST", "/reports/new", keyedReport("a", "VIPs"))
	s.wantReports(t, 1)
}

func TestAFormPostsOnceAmongServers(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	second := &team{site: &site{redis: s.redis, service: s.service}}
	second.restart(t, web.Config{})
	admin := s.bearer(t, "ann", account.Admin)
	pressTogether(t, admin, "/reports/new", keyedReport("a", "VIPs"), s, second, s, second)
	s.wantReports(t, 1)

	token := url.Values{"form-key": {"b"}, "name": {"job"}, "role": {"viewer"}}
	s.expect(t, 200, admin, "POST", "/tokens", token)
	wantShown(t, second.as(t, admin, "POST", "/tokens", token), 409, "#add", "secret cannot be shown again; remove it")
	if claims := s.redis.Client.Keys(t.Context(), "*request:*").Val(); len(claims) != 1 {
		t.Errorf("Redis holds %q, want only the report's outcome", claims)
	}
}

func TestRedisLearnsNothingOfWhatAFormHeld(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	s.record(t, "signin", "2037-12-09", textID)
	admin, ctx := s.bearer(t, "bo", account.Admin), t.Context()
	for _, key := range []string{"a", "b"} {
		s.expect(t, 303, admin, "POST", "/data/erase?id="+url.QueryEscape(textID), url.Values{"form-key": {key}})
	}
	digests := map[string]bool{}
	for _, key := range s.redis.Client.Keys(ctx, "*request:*").Val() {
		digest, outcome, _ := strings.Cut(s.redis.Client.Get(ctx, key).Val(), ":")
		if digests[digest] = true; outcome != "done:/data" {
			t.Errorf("Redis holds %q", outcome)
		}
	}
	if len(digests) != 2 {
		t.Errorf("two forms with one content have the digests %v", digests)
	}
}

func TestATokensSecretIsRepeatedOnlyWhileItsSessionLasts(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	pass := s.movableClock(t)
	admin, secret := s.login(t, account.Admin), regexp.MustCompile(`rc_\w+`)
	form := url.Values{"form-key": {"a"}, "name": {"job"}, "role": {"viewer"}}
	made := secret.FindString(pressTogether(t, admin, "/tokens", form, s, s, s).Body.String())
	s.expect(t, 200, http.Header{"Authorization": {"Bearer " + made}}, "GET", "/api/v1/catalog", nil)

	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	if again := secret.FindString(s.expect(t, 200, admin, "POST", "/tokens", form).Body.String()); again != made {
		t.Errorf("with Redis full, the repeat shows %q, want %q", again, made)
	}
	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "0").Err())
	s.expect(t, 409, s.bearer(t, "other", account.Admin), "POST", "/tokens", form)
	pass(30 * time.Second)
	s.expect(t, 409, admin, "POST", "/tokens", form)

	form.Set("name", "another job")
	s.expect(t, 200, admin, "POST", "/tokens", form)
	s.expect(t, 303, admin, "POST", "/logout", nil)
	if shown := secret.FindString(s.expect(t, 401, admin, "POST", "/tokens", form).Body.String()); shown != "" {
		t.Errorf("after logging out, the repeat shows %s", shown)
	}
}

func TestASecondPressGetsTheSessionThatTheFirstBegan(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	old := s.login(t, account.Viewer)
	change := url.Values{"form-key": {"a"}, "old": {goodPassword}, "password": {"another one"}}
	renewed := sessionIn(s.expect(t, 303, old, "POST", "/password", change))
	for _, who := range []http.Header{old, renewed} {
		if again := sessionIn(s.expect(t, 303, who, "POST", "/password", change)); again.Get("Cookie") != renewed.Get("Cookie") {
			t.Errorf("the repeat sets %s", again)
		}
	}

	login := url.Values{"form-key": {"b"}, "name": {"viewer"}, "password": {"another one"}}
	s.expect(t, 303, sessionIn(s.expect(t, 303, nil, "POST", "/login", login)), "POST", "/logout", nil)
	s.expect(t, 200, sessionIn(s.expect(t, 303, nil, "POST", "/login", login)), "GET", "/api/v1/catalog", nil)
}

func TestAFileThatIsSentTwiceIsUploadedOnce(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	upload := func(key, boundary, rows string) string {
		r := request(t, "POST", "/import", strings.NewReader(strings.ReplaceAll(
			"--B\r\nContent-Disposition: form-data; name=\"form-key\"\r\n\r\n"+key+
				"\r\n--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n"+rows+"\r\n--B--\r\n", "--B", "--"+boundary)))
		r.Header.Set("Content-Type", "multipart/form-data; boundary="+boundary)
		return s.send(r).Header().Get("Location")
	}
	first := upload("a", "one", "uid\n1\n")
	s.page(t, first, http.StatusOK)
	if again := upload("a", "two", "uid\n1\n"); again != first {
		t.Errorf("the repeat leads to %s, want %s", again, first)
	}
	if upload("a", "one", "uid\n2\n") == first || upload("b", "one", "uid\n1\n") == first {
		t.Error("another file or another form counts as a repeat")
	}
}
