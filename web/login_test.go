package web_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service/account"
	"rollcall/web"
)

func TestLoginReturnsOnlyToOurPages(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	if got := s.expect(t, 303, nil, "GET", "/trend?q=signin", nil).Header().Get("Location"); got != "/login?next=%2Ftrend%3Fq%3Dsignin" {
		t.Errorf("nobody is sent to %s", got)
	}
	for next, want := range map[string]string{
		"/trend?q=signin": "/trend?q=signin", "https://example.test/": "/", "//example.test": "/", `/\example.test`: "/", "/\t/example.test": "/", "/%2e%2e/x": "/",
	} {
		answer := s.expect(t, 303, nil, "POST", "/login?next="+url.QueryEscape(next), credentials("Viewer", goodPassword))
		if got := answer.Header().Get("Location"); got != want {
			t.Errorf("next=%q leads to %s, want %s", next, got, want)
		}
	}
}

func TestOldCookiesFail(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer, account.Admin)
	admin, first, second := s.login(t, account.Admin), s.login(t, account.Viewer), s.login(t, account.Viewer)
	s.expect(t, 303, first, "POST", "/logout", nil)
	s.expect(t, 401, first, "GET", "/api/v1/catalog", nil)
	s.expect(t, 200, second, "GET", "/api/v1/catalog", nil)

	s.expect(t, 400, second, "POST", "/password", url.Values{"old": {"a guess"}, "password": {"another one"}})
	renewed := sessionIn(s.expect(t, 303, second, "POST", "/password", url.Values{"old": {goodPassword}, "password": {"another one"}}))
	s.expect(t, 401, second, "GET", "/api/v1/catalog", nil)
	s.expect(t, 200, renewed, "GET", "/api/v1/catalog", nil)

	foreign := admin.Clone()
	foreign.Set("Sec-Fetch-Site", "cross-site")
	s.expect(t, 403, foreign, "POST", "/people/remove?name=viewer", nil)
	s.expect(t, 409, admin, "POST", "/people/remove?name=Admin", nil)
	s.expect(t, 409, admin, "POST", "/people/edit?name=admin", url.Values{"role": {"viewer"}})
	s.expect(t, 303, admin, "POST", "/people/remove?name=viewer", nil)
	s.expect(t, 401, renewed, "GET", "/api/v1/catalog", nil)
}

func TestAFullRedisLetsPeopleInAndOutButExportsNothing(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	must(t, s.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	s.restart(t, web.Config{})
	admin := s.login(t, account.Admin)
	s.expect(t, 200, admin, "GET", "/memory", nil)
	for _, target := range []string{"/members?q=vip", "/api/v1/members?q=vip", "/api/v1/members?q=vip&format=txt"} {
		s.expect(t, 503, admin, "GET", target, nil)
	}
	s.expect(t, 303, admin, "POST", "/logout", nil)
	s.expect(t, 401, admin, "GET", "/api/v1/catalog", nil)
}

func TestGuessingIsLimitedByTheTrueAddress(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	from := func(n int) http.Header { return http.Header{"X-Forwarded-For": {fmt.Sprint("198.51.100.", n)}} }
	for trusted, sixth := range map[string]int{"10.0.0.0/8": 429, "192.0.2.1/32": 303} { // httptest's requests come from 192.0.2.1
		s.restart(t, web.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix(trusted)}})
		for range 5 {
			s.expect(t, 401, from(1), "POST", "/login", credentials("viewer", "a guess"))
		}
		if got := s.expect(t, 429, from(1), "POST", "/login", credentials("viewer", goodPassword)).Header().Get("Retry-After"); got != "30" {
			t.Errorf("Retry-After is %q", got)
		}
		s.expect(t, sixth, from(2), "POST", "/login", credentials("viewer", goodPassword))
	}
}

func TestTheLogSaysWhoDidWhat(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	admin := s.login(t, account.Admin)
	made := s.expect(t, 200, admin, "POST", "/tokens", url.Values{"name": {"<b>job</b>"}, "role": {"admin"}})
	job := http.Header{"Authorization": {"Bearer " + regexp.MustCompile(`rc_\w+`).FindString(made.Body.String())}}
	s.expect(t, 200, job, "GET", "/api/v1/members?q=vip&format=csv", nil)
	s.expect(t, 204, job, "DELETE", "/api/v1/user?id=6", nil)
	s.expect(t, 303, admin, "POST", "/tokens/remove?name=%3Cb%3Ejob%3C/b%3E", nil)
	s.expect(t, 401, job, "GET", "/api/v1/catalog", nil)

	page, err := goquery.NewDocumentFromReader(s.expect(t, 200, admin, "GET", "/log", nil).Body)
	must(t, err)
	want := "admin | changed tokens: removed <b>job</b> | token <b>job</b> | erased the user 6 | " +
		"token <b>job</b> | exported members as csv, 2037-12-10 to 2037-12-10: vip | admin | changed tokens: added <b>job</b> as admin | " +
		"the command line | changed people: added admin as admin"
	if got := words(page.Find("#log tbody tr > :not(:first-child)")); got != want {
		t.Errorf("the log reads\n%s, want\n%s", got, want)
	}
}

func TestKeysAndUploadsBelongToTheirSender(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	ann, bo := s.bearer(t, "ann", account.Editor), s.bearer(t, "bo", account.Editor)
	post := func(who http.Header, target, kind, body string) *httptest.ResponseRecorder {
		r := request(t, "POST", target, strings.NewReader(body))
		r.Header = http.Header{"Authorization": who["Authorization"], "Content-Type": {kind}, "Idempotency-Key": {"1"}}
		return s.send(r)
	}
	var answers []string
	for _, who := range []http.Header{ann, bo, ann} {
		answers = append(answers, strings.TrimSpace(post(who, "/api/v1/events", "application/json", `{"event":"claim","user":"9"}`).Body.String()))
	}
	if got, want := strings.Join(answers, ""), `{"first":true}{"first":false}{"first":true}`; got != want {
		t.Errorf("the claims gave %s, want %s", got, want)
	}
	upload := post(ann, "/import", "multipart/form-data; boundary=b",
		"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\nuid\n1\n\r\n--b--\r\n").Header().Get("Location")
	s.expect(t, 404, bo, "GET", upload, nil)
	s.expect(t, 303, bo, "POST", upload+"/remove", nil)
	s.expect(t, 200, ann, "GET", upload, nil)
}

func TestSetupBehindAProxyUnderASubPath(t *testing.T) {
	t.Parallel()
	for name, stripped := range map[string]string{"stripped": "/tools/rc", "left on": ""} {
		t.Run(name, func(t *testing.T) {
			s := newTeam(t)
			back := httptest.NewServer(s)
			defer back.Close()
			front := httptest.NewTLSServer(http.StripPrefix(stripped, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(&url.URL{Scheme: "http", Host: back.Listener.Addr().String()})
			}}))
			defer front.Close()
			base := url.URL{Scheme: "https", Host: front.Listener.Addr().String(), Path: "/tools/rc"}
			s.restart(t, web.Config{BaseURL: base})
			client := front.Client()
			client.Jar, _ = cookiejar.New(nil)
			open := func(status int, method, path string) *goquery.Document {
				t.Helper()
				r, err := http.NewRequestWithContext(t.Context(), method, front.URL+path, strings.NewReader(credentials("ann", goodPassword).Encode()))
				must(t, err)
				r.Header = http.Header{"Origin": {front.URL}, "Content-Type": {"application/x-www-form-urlencoded"}}
				answer, err := client.Do(r)
				must(t, err)
				defer answer.Body.Close()
				if answer.StatusCode != status || !strings.HasPrefix(answer.Request.URL.Path, base.Path) {
					t.Fatalf("%s %s ends at %s with %s", method, path, answer.Request.URL, answer.Status)
				}
				page, err := goquery.NewDocumentFromReader(answer.Body)
				must(t, err)
				for _, link := range page.Find("[href], [src], [action]").EachIter() {
					if to := link.AttrOr("href", link.AttrOr("src", link.AttrOr("action", ""))); strings.HasPrefix(to, "/") && !strings.HasPrefix(to, base.Path+"/") {
						t.Errorf("%s leads to %s", path, to)
					}
				}
				return page
			}
			open(200, "GET", open(200, "GET", "/tools/rc/trend").Find("link[rel=stylesheet]").AttrOr("href", ""))
			token, err := s.accounts.SetupToken(t.Context())
			must(t, err)
			open(404, "POST", "/tools/rc/setup?token=x")
			if got := words(open(200, "POST", "/tools/rc/setup?token="+token).Find(".who span")); got != "ann" {
				t.Errorf("%q is logged in", got)
			}
			open(404, "POST", "/tools/rc/setup?token="+token)
			for _, outside := range []url.URL{{Scheme: "https", Host: base.Host, Path: "/"}, {Scheme: "http", Host: "example.test", Path: base.Path}} {
				if cookies := client.Jar.Cookies(&outside); len(cookies) > 0 {
					t.Errorf("%s would get the cookie", &outside)
				}
			}
			if got := words(open(200, "GET", "/tools/rc/api").Find(".answer code")); got != base.String()+"/api/v1" {
				t.Errorf("the API page gives %s", got)
			}
			if !strings.Contains(open(200, "GET", "/tools/rc/api/v1/openapi.json").Text(), `"url":"/tools/rc/api/v1"`) {
				t.Error("the OpenAPI document's server lacks the sub-path")
			}
			if cookie := s.as(t, nil, "POST", "/login", credentials("ann", goodPassword)).Header().Get("Set-Cookie"); !strings.HasSuffix(cookie, "HttpOnly; Secure; SameSite=Lax") {
				t.Errorf("the cookie is %s", cookie)
			}
		})
	}
}
