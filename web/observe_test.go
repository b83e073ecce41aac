package web_test

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/web"
)

func TestTheLogHasRoutesAndNoSecrets(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor)
	var log strings.Builder
	s.Server = web.New(web.Config{
		Service: s.service, Accounts: s.accounts, Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	s.Get("/faulty/:token", func(c echo.Context) error { return errors.New("cannot answer " + c.Request().URL.String()) })
	reports := report.New(s.service)
	saved, err := reports.Create(t.Context(), "ann", report.Definition{Heading: report.Heading{Title: "VIPs"}, Analysis: "count", Params: "q=vip"})
	must(t, err)
	link, err := reports.Share(t.Context(), "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{})
	must(t, err)
	setup, err := s.accounts.SetupToken(t.Context())
	must(t, err)
	bearer, session := s.bearer(t, "shop", account.Editor), s.login(t, account.Editor)

	s.expect(t, 200, nil, "GET", "/s/"+link.Token, nil)
	s.expect(t, 404, nil, "GET", "/s/"+link.Token+"/a/b", nil)
	s.expect(t, 404, nil, "GET", "/x/s/"+link.Token, nil)
	s.expect(t, 200, nil, "GET", "/setup?token="+setup, nil)
	s.expect(t, 500, nil, "GET", "/faulty/"+link.Token+"?token="+setup, nil)
	s.expect(t, 401, nil, "POST", "/login", url.Values{"name": {goodPassword}, "password": {goodPassword}})
	s.expect(t, 200, bearer, "GET", "/api/v1/contains?q=vip&user=ann@example.com", nil)
	s.expect(t, 200, session, "GET", "/data", nil)
	_ = s.redis.Client.ShutdownNoSave(t.Context()) // a server that stops sends no reply
	s.expect(t, 503, nil, "GET", "/s/"+link.Token, nil)

	for _, secret := range []string{link.Token, setup, goodPassword, "rc_", "rollcall_session", "ann@"} {
		if strings.Contains(log.String(), secret) {
			t.Errorf("the log has %q", secret)
		}
	}
	for _, line := range []string{
		`INFO msg=request method=GET route=/s/:token status=200 ms=[\d.]+ bytes=[1-9]\d* client=192.0.2.1 who=""`,
		`route=unknown status=404`, `route=/api/v1/contains status=200 .* who="token shop"`, `route=/data status=200 .* who=editor`,
		`ERROR msg="request failed" method=GET route=/s/:token error=".*Redis`, `error="cannot answer .*/faulty/\*\*\*\?token=\*\*\*"`,
	} {
		if !regexp.MustCompile(line).MatchString(log.String()) {
			t.Errorf("the log lacks %s:\n%s", line, &log)
		}
	}
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	recorder, viewer := s.bearer(t, "scraper", account.Recorder), s.bearer(t, "viewer", account.Viewer)
	s.record(t, "signin", "2037-12-09", "ann", "bob", "ann")
	must(t, s.redis.Client.SetBit(t.Context(), "stray", 80_000_000, 1).Err())
	for range 2 {
		s.expect(t, 200, viewer, "GET", "/api/v1/count?q=signin[2037-12-08]+and+vip", nil)
	}
	s.expect(t, 200, viewer, "GET", "/api/v1/memory", nil)
	s.expect(t, 404, nil, "GET", "/chosen-by-a-client", nil)
	s.expect(t, 405, nil, "CHOSEN", "/healthz", nil)
	s.expect(t, 401, nil, "GET", "/metrics", nil)

	scraped := s.expect(t, 200, recorder, "GET", "/metrics", nil).Body.String()
	for _, line := range []string{
		`http_requests_total{method="GET",route="/api/v1/count",status="200"} 2`,
		`http_requests_total{method="GET",route="unknown",status="404"} 1`,
		`http_requests_total{method="other",route="/healthz",status="405"} 1`,
		`http_request_duration_seconds_count{route="/api/v1/count"} 2`, `http_requests_in_flight 1`,
		`cache_hits_total 2`, `cache_misses_total 2`, `cache_bytes [1-9]\d*`, `cache_limit_bytes 1e\+09`,
		`redis_up 1`, `redis_memory_bytes{server=".+"} 1\.\d+e\+07`, `redis_evicted_keys_total{server=".+"} 0`, `redis_connections [1-9]`,
		`text_ids_total 2`, `audit_findings{kind="sparse"} 1`, `audit_findings{kind="eviction"} 0`,
	} {
		if !regexp.MustCompile(`(?m)^rollcall_` + line + `$`).MatchString(scraped) {
			t.Errorf("there is no %s", line)
		}
	}
	if strings.Contains(strings.ToLower(scraped), "chosen") || t.Failed() {
		t.Errorf("the metrics are:\n%s", scraped)
	}
}

func TestReadinessFollowsTheStore(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	s.expect(t, 200, nil, "GET", "/readyz", nil)
	must(t, s.redis.Client.HSet(t.Context(), "rollcall:{catalog}:meta", "restoring", "1").Err())
	s.expect(t, 503, nil, "GET", "/readyz", nil)
	must(t, s.redis.Client.HDel(t.Context(), "rollcall:{catalog}:meta", "restoring").Err())
	s.expect(t, 200, nil, "GET", "/readyz", nil)

	_ = s.redis.Client.ShutdownNoSave(t.Context()) // a server that stops sends no reply
	if got := failure(t, s.get(t, "/readyz"), http.StatusServiceUnavailable); strings.Contains(got.Message, "Redis at") {
		t.Errorf("anyone is told %q", got.Message)
	}
	s.expect(t, 200, nil, "GET", "/healthz", nil)
}
