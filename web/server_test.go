package web_test

import (
	"net/http"
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/static"
)

// These requests are handed straight to the handler: their hosts are only text in a header.
func TestOnlyLoopbackHostsAreAnswered(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for host, want := range map[string]int{
		"localhost": 200, "LocalHost:8080": 200, "127.0.0.1:8080": 200, "[::1]:8080": 200, "rollcall.localhost": 200,
		"rollcall.example": 403, "localhost.example:8080": 403, "192.0.2.1:8080": 403, "": 403,
	} {
		for _, path := range []string{"/", "/api/v1/catalog"} {
			r := request(t, http.MethodGet, path, nil)
			r.Host = host
			if got := s.send(r).Code; got != want {
				t.Errorf("%s with the host %q: status %d, want %d", path, host, got, want)
			}
		}
	}
}

func TestAnotherSiteMayNotWrite(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Sec-Fetch-Site", "cross-site", 403},
		{"Origin", "http://localhost:3000", 403},
		{"Sec-Fetch-Site", "same-origin", 200},
	} {
		r := request(t, http.MethodPost, "/api/v1/events", strings.NewReader(`{"event":"signin","user":1}`))
		r.Header.Set(c.header, c.value)
		if got := decode[struct{ First bool }](t, s.send(r), c.status).First; got != (c.status == http.StatusOK) {
			t.Errorf("%s: %s: first is %v", c.header, c.value, got)
		}
	}
}

func TestHeaders(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for target, cache := range map[string]string{
		"/":                              "no-store",
		"/api/v1/catalog":                "no-store",
		"/api/v1/count?q=all&format=csv": "no-store",
		"/nowhere":                       "no-store",
		"/static/" + static.Version() + "/app.css": "public, max-age=31536000, immutable",
		"/static/another-build/app.css":            "no-store",
	} {
		header := s.get(t, target).Header()
		if got := header.Get("Cache-Control"); got != cache {
			t.Errorf("%s is cached as %q, want %q", target, got, cache)
		}
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", target, policy)
		}
	}
}

func TestRedisThatHasStopped(t *testing.T) {
	t.Parallel()
	s := shop(t)
	_ = s.redis.Client.ShutdownNoSave(t.Context()) // a server that stops sends no reply

	if got := failure(t, s.get(t, "/api/v1/count?q=signin"), http.StatusServiceUnavailable); got.Code != fault.Unavailable {
		t.Errorf("the API says %#v", got)
	}
	if got := words(s.page(t, "/", http.StatusServiceUnavailable).Find("[role=alert]")); !strings.Contains(got, "Redis") {
		t.Errorf("the page says %q", got)
	}
	if got := s.get(t, "/healthz").Code; got != http.StatusOK {
		t.Errorf("/healthz answers %d, though the process is well", got)
	}
}
