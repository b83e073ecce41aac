package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rollcall/web"
)

func frameOrigins(t *testing.T, texts ...string) []web.FrameOrigin {
	origins := make([]web.FrameOrigin, len(texts))
	for i, text := range texts {
		must(t, origins[i].UnmarshalText([]byte(text)))
	}
	return origins
}

func TestAFrameOriginIsOneOriginAndNothingMore(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "*", "'self'", "https:", "grafana.example", "https://*.example", "https://a.example/d/1", "https://a.example?x", "https://u@a.example",
		"https://a.example https://b.example", "https://a.example; script-src *", "https://a.example,b", "https://a.example\r\nX-A: b",
		"https://a.example:65536", "https://a.example:*", "http://[::1]:3000", "https://例子.example", "ftp://a.example",
	} {
		if err := new(web.FrameOrigin).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestOnlyShareLinksMayBeFramed(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	ancestors := func(method, target string) string {
		header := s.as(t, nil, method, target, nil).Header()
		_, allowed, _ := strings.Cut(header.Get("Content-Security-Policy"), "frame-ancestors ")
		return allowed + "|" + header.Get("X-Frame-Options")
	}
	if got := ancestors("GET", "/s/gone"); got != "'none'|DENY" {
		t.Errorf("with no origins a link has %s", got)
	}
	s.restart(t, web.Config{FrameOrigins: frameOrigins(t, " HTTPS://Grafana.example/", "http://10.0.0.5:3000"), BaseURL: url.URL{Scheme: "https", Host: "example.test", Path: "/rc"}})
	for _, route := range s.Routes() {
		want := "'none'|DENY"
		if strings.HasPrefix(route.Path, "/s/") {
			want = "https://grafana.example http://10.0.0.5:3000|"
		}
		if got := ancestors(route.Method, "/rc"+route.Path); got != want {
			t.Errorf("%s %s has %s, want %s", route.Method, route.Path, got, want)
		}
	}
}

func TestTheSharePageOffersAFrameOnlyIfOneIsAllowed(t *testing.T) {
	t.Parallel()
	s := shop(t)
	link := s.link(t, s.toShare(t, `"><b>`, "count", "q=vip"), `{}`)
	s.play(t, []scenario{{"no origins", "/share", http.StatusOK, shown{".embedding": ""}}})
	s.Server = web.New(web.Config{Service: s.service, FrameOrigins: frameOrigins(t, "https://grafana.example")})
	s.play(t, []scenario{{"an origin", "/share", http.StatusOK, shown{
		".embedding pre": `<iframe src="` + link.URL + `" title="&#34;&gt;&lt;b&gt;" width="100%" height="400"></iframe>`,
	}}})
}

func TestAFramedLinkKeepsItsLanguageThroughItsPassword(t *testing.T) {
	t.Parallel()
	s := shop(t)
	link, err := url.Parse(s.link(t, s.toShare(t, "VIP", "count", "q=vip"), `{"password":"`+goodPassword+`"}`).URL)
	must(t, err)
	s.Server = web.New(web.Config{Service: s.service, FrameOrigins: frameOrigins(t, "https://grafana.example")})
	want := link.Path + "?lang=zh-CN"
	unlocked := s.press(t, s.page(t, want, http.StatusUnauthorized).Find("main form").AttrOr("action", ""), "password="+url.QueryEscape(goodPassword))
	back := request(t, http.MethodGet, unlocked.Header().Get("Location"), nil)
	back.Header["Cookie"] = unlocked.Header()["Set-Cookie"]
	if got := s.send(back).Header().Get("Location"); got != want {
		t.Errorf("the password leads to %q, want %q", got, want)
	}
}
