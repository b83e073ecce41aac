package web_test

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	handlers "rollcall/handlers/team"
	"rollcall/internal/signon"
	"rollcall/internal/signontest"
	"rollcall/service/account"
	"rollcall/web"
)

// company is a team whose server, under a sub-path, signs people on through a provider.
type company struct {
	*team
	provider *signontest.Provider
	log      bytes.Buffer
}

var companyURL = url.URL{Scheme: "https", Host: "example.test", Path: "/rc"}

var usualGrants = []signon.Grant{{Group: "staff", Role: account.Viewer}, {Group: "it", Role: account.Admin}, {Group: "CN=数据,OU=x", Role: account.Editor}}

func newCompany(t *testing.T) *company {
	s := &company{team: &team{site: emptySite(t)}, provider: signontest.New(t)}
	s.serve(signon.Config{})
	return s
}

// serve puts a new server on the store. What the configuration lacks is filled in.
func (s *company) serve(config signon.Config) {
	config.Issuer, config.ClientID, config.ClientSecret = s.provider.Issuer, s.provider.ClientID, cmp.Or(config.ClientSecret, s.provider.ClientSecret)
	config.GroupsClaim = cmp.Or(config.GroupsClaim, "groups")
	if config.Grants == nil {
		config.Grants = usualGrants
	}
	s.accounts = account.New(s.service)
	s.Server = web.New(web.Config{
		Service: s.service, Accounts: s.accounts, BaseURL: companyURL, WaysIn: handlers.WaysIn{Provider: signon.New(config)}, Log: slog.New(slog.NewTextHandler(&s.log, nil)),
	})
}

// employee is a browser with its cookies.
type employee struct {
	*company
	t   *testing.T
	jar http.CookieJar
}

func (s *company) employee(t *testing.T) employee {
	jar, _ := cookiejar.New(nil)
	return employee{s, t, jar}
}

func (e employee) open(method, target string, form url.Values) *httptest.ResponseRecorder {
	at, err := companyURL.Parse(target)
	must(e.t, err)
	r := &http.Request{Header: http.Header{}}
	for _, cookie := range e.jar.Cookies(at) {
		r.AddCookie(cookie)
	}
	answer := e.as(e.t, r.Header, method, at.RequestURI(), form)
	e.jar.SetCookies(at, (&http.Response{Header: answer.Header()}).Cookies())
	return answer
}

// begin goes to the provider, logs in there, and returns the URL to which it leads back.
func (e employee) begin(answer signontest.Answer, next string) string {
	e.t.Helper()
	e.provider.Give(answer)
	page := e.open("GET", "/rc/login/oidc?next="+url.QueryEscape(next), nil).Header().Get("Location")
	reply := httptest.NewRecorder()
	e.provider.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, page+signontest.LoggedIn, nil))
	back := reply.Header().Get("Location")
	if !strings.HasPrefix(back, "https://example.test/rc/login/oidc/callback?") {
		e.t.Fatalf("the provider leads to %q: %s", back, reply.Body)
	}
	return back
}

func (e employee) signOn(answer signontest.Answer) *httptest.ResponseRecorder {
	e.t.Helper()
	return e.open("GET", e.begin(answer, "/"), nil)
}

// is checks the role of the browser's session, which is "" for none.
func (e employee) is(role account.Role) {
	e.t.Helper()
	answer := e.open("GET", "/rc/password", nil)
	if role == "" && answer.Code != http.StatusSeeOther || role != "" && !strings.Contains(answer.Body.String(), "with the role "+string(role)) {
		e.t.Errorf("the session does not have the role %q: status %d; the log says %s", role, answer.Code, &e.log)
	}
}

func textOf(t *testing.T, answer *httptest.ResponseRecorder, selector string) string {
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(answer.Body.Bytes()))
	must(t, err)
	return words(page.Find(selector))
}

func TestWhatAProviderSaysGivesARoleOrACause(t *testing.T) {
	t.Parallel()
	type claims = signontest.Claims
	s, it := newCompany(t), []string{"it"}
	for name, c := range map[string]struct {
		config signon.Config
		answer signontest.Answer
		role   account.Role
		logged string
	}{
		"the highest role":       {answer: signontest.Member("", "ann", "staff", "it", "CN=数据,OU=x"), role: account.Admin},
		"one text":               {answer: signontest.Answer{Token: claims{"groups": "CN=数据,OU=x"}}, role: account.Editor},
		"only in the userinfo":   {answer: signontest.Answer{Token: claims{"email": "a@b"}, Info: claims{"groups": it}}, role: account.Admin},
		"the token comes first":  {answer: signontest.Answer{Token: claims{"groups": []string{"staff"}}, Info: claims{"groups": it}}, role: account.Viewer},
		"a nested claim":         {config: signon.Config{GroupsClaim: "realm_access.roles"}, answer: signontest.Answer{Token: claims{"realm_access": claims{"roles": it}}}, role: account.Admin},
		"a claim named by a URL": {config: signon.Config{GroupsClaim: "https://a.test/g"}, answer: signontest.Answer{Token: claims{"https://a.test/g": it}}, role: account.Admin},
		"two audiences":          {answer: signontest.Answer{Token: claims{"groups": it, "aud": []string{s.provider.ClientID, "x"}, "azp": s.provider.ClientID}}, role: account.Admin},

		"a group in another case": {answer: signontest.Member("", "ann", "IT"), logged: "no group has a role"},
		"no claim":                {logged: "no claim with groups"},
		"a claim of objects":      {answer: signontest.Answer{Token: claims{"groups": []claims{{"name": "it"}}}}, logged: "neither text nor a list"},
		"too many groups":         {answer: signontest.Answer{Token: claims{"_claim_names": claims{"groups": "s"}, "_claim_sources": claims{"s": claims{}}}}, logged: "a reference in place"},
		"another's userinfo":      {answer: signontest.Answer{Info: claims{"sub": "bo", "groups": it}}, logged: "another subject"},
		"another party":           {answer: signontest.Answer{Token: claims{"groups": it, "azp": "x"}}, logged: "its azp"},
		"two audiences, no party": {answer: signontest.Answer{Token: claims{"groups": it, "aud": []string{s.provider.ClientID, "x"}}}, logged: "its azp"},
		"another issuer":          {answer: signontest.Answer{Token: claims{"groups": it, "iss": "https://x.test"}}, logged: "a different provider"},
		"no nonce":                {answer: signontest.Answer{Token: claims{"groups": it, "nonce": nil}}, logged: "its nonce"},
		"no subject":              {answer: signontest.Answer{Token: claims{"groups": it, "sub": ""}}, logged: "no subject"},
		"the provider's refusal":  {answer: signontest.Answer{Error: "access_denied"}, logged: "access_denied"},
		"a wrong secret":          {config: signon.Config{ClientSecret: "hush-hush"}, answer: signontest.Member("", "ann", "it"), logged: "invalid_client"},
	} {
		t.Run(name, func(t *testing.T) {
			s.log.Reset()
			s.serve(c.config)
			e := s.employee(t)
			c.answer.Subject = name
			page := e.signOn(c.answer).Body.String()
			e.is(c.role)
			if said := s.log.String(); !strings.Contains(said, c.logged) || strings.Contains(said+page, cmp.Or(c.config.ClientSecret, s.provider.ClientSecret)) {
				t.Errorf("the log says %s", said)
			}
		})
	}
}

func TestASignOnBelongsToItsTabAndBrowser(t *testing.T) {
	t.Parallel()
	s, ann := newCompany(t), signontest.Member("1", "ann", "staff")
	pass := s.movableClock(t)
	s.serve(signon.Config{})
	e, other := s.employee(t), s.employee(t)
	leads := func(back, want string) {
		t.Helper()
		if answer := e.open("GET", back, nil); answer.Header().Get("Location") != want {
			t.Errorf("status %d and %q, want %q", answer.Code, answer.Header().Get("Location"), want)
		}
	}
	first, second := e.begin(ann, "/trend?q=%E5%8C%97"), e.begin(ann, "//elsewhere.test")
	long := "/trend?q=" + strings.Repeat("a", 1791)
	longest, tooLong := e.begin(ann, long), e.begin(ann, long+"a")

	// Another browser can use neither the whole answer, nor its code in an attempt of its own.
	other.open("GET", first, nil)
	_, state, _ := strings.Cut(other.begin(ann, "/"), "&")
	code, _, _ := strings.Cut(e.begin(ann, "/"), "&")
	other.open("GET", code+"&"+state, nil)
	other.is("")

	s.serve(signon.Config{}) // another server finishes them
	leads(second, "/rc/")
	leads(first, "/rc/trend?q=%E5%8C%97")
	leads(longest, "/rc"+long)
	leads(tooLong, "/rc/")
	leads(first, "/rc/") // Back
	e.open("POST", "/rc/logout", nil)
	leads(first, "")
	e.is("")

	late := e.begin(ann, "/")
	pass(15 * time.Minute)
	leads(late, "")
	for range 7 {
		e.begin(ann, "/")
	}
	if held := e.jar.Cookies(companyURL.JoinPath("login/oidc")); strings.Count(fmt.Sprint(held), "rollcall_signon_") != 5 {
		t.Errorf("the browser holds %d cookies", len(held))
	}

	e.signOn(ann)
	pass(12*time.Hour - time.Second)
	e.is(account.Viewer)
	pass(time.Second)
	e.is("")
}

func TestASessionFromAProviderEnds(t *testing.T) {
	t.Parallel()
	s, ann := newCompany(t), signontest.Member("1", "ann", "staff")
	e, admin := s.employee(t), s.employee(t)
	admin.signOn(signontest.Member("2", "bo", "it"))
	e.signOn(ann)
	people, err := s.accounts.People(t.Context())
	must(t, err)
	if got, want := textOf(t, admin.open("GET", "/rc/people", nil), "#people tbody tr:first-child th, #people tbody tr:first-child .badge"), people[0].Name+" | viewer | single sign-on"; got != want {
		t.Errorf("the People page shows %q, want %q", got, want)
	}
	admin.open("POST", "/rc/people/logout?name="+url.QueryEscape(people[0].Name), nil)
	e.is("")

	e.signOn(ann)
	e.is(account.Viewer)
	refusal := s.employee(t).signOn(signontest.Member("1", "ann", "sales"))
	if said := textOf(t, refusal, "[role=alert]"); refusal.Code != http.StatusForbidden || !strings.Contains(said, "none of your groups") {
		t.Errorf("status %d: %s", refusal.Code, said)
	}
	e.is("")

	s.serve(signon.Config{Grants: []signon.Grant{usualGrants[2], usualGrants[1], usualGrants[0]}})
	admin.is(account.Admin)
	s.serve(signon.Config{Grants: []signon.Grant{{Group: "it", Role: account.Viewer}}})
	admin.is("")

	s.serve(signon.Config{})
	admin.signOn(signontest.Member("2", "bo", "it"))
	admin.is(account.Admin)
	s.provider = signontest.New(t)
	s.serve(signon.Config{})
	admin.is("")
}

func TestASignOnBeginsAtTheBaseURL(t *testing.T) {
	t.Parallel()
	if got := newCompany(t).page(t, "/rc/login?next=/trend", http.StatusOK).Find("#sign-on").AttrOr("href", ""); got != "https://example.test/rc/login/oidc?next=%2Ftrend" {
		t.Errorf("at another address the button leads to %s", got)
	}
}

func TestAFormWaitsForASignOn(t *testing.T) {
	t.Parallel()
	e := newCompany(t).employee(t)
	page, err := goquery.NewDocumentFromReader(e.open("POST", "/rc/annotations", url.Values{"text": {"5.1 is out"}}).Body)
	must(t, err)
	carried := url.Values{}
	for _, field := range page.Find("#resume input").EachIter() {
		carried.Add(field.AttrOr("name", ""), field.AttrOr("value", ""))
	}
	if said := textOf(t, e.open("POST", "/rc/login/resume", carried), "[role=alert], #resume [name='unsent:text']"); said != "You have not signed on yet. | 5.1 is out" {
		t.Errorf("before the sign-on the page shows %q", said)
	}
	e.signOn(signontest.Member("1", "ann", "it"))
	if typed := textOf(t, e.open("POST", "/rc/login/resume", carried), "#unsent [name=text]"); typed != "5.1 is out" {
		t.Errorf("the form has %q", typed)
	}
}

func TestWhileTheProviderIsDownTheOtherWaysWork(t *testing.T) {
	t.Parallel()
	s := newCompany(t)
	s.provider.Give(signontest.Answer{Down: true})
	e := s.employee(t)
	if answer := e.open("GET", "/rc/login/oidc", nil); answer.Code != http.StatusServiceUnavailable || !strings.Contains(s.log.String(), "502 Bad Gateway") {
		t.Errorf("status %d, and the log says %s", answer.Code, &s.log)
	}
	s.expect(t, 200, s.bearer(t, "job", account.Viewer), "GET", "/api/v1/catalog", nil)

	must(t, s.accounts.AddPersonWithoutPassword(t.Context(), account.CommandLine, "root", account.Admin))
	token, err := s.accounts.LinkToken(t.Context(), account.CommandLine, "root")
	must(t, err)
	link := "/rc/login/link?token=" + url.QueryEscape(token)
	s.expect(t, 200, nil, "GET", link, nil)
	s.expect(t, 403, http.Header{"Sec-Fetch-Site": {"cross-site"}}, "POST", link, nil)
	e.open("POST", link, nil)
	e.is(account.Admin)
	s.expect(t, 404, nil, "POST", link, nil)

	e.signOn(signontest.Member("1", "ann", "staff")) // it is back
	e.is(account.Viewer)
}
