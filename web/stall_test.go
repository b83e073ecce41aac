package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/stall"
	"rollcall/web"
)

func TestPagesSayThatRedisIsStalled(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	reports := report.New(s.service)
	saved, err := reports.Create(t.Context(), "ann", report.Definition{Heading: report.Heading{Title: "VIPs"}, Analysis: "count", Params: "q=vip"})
	must(t, err)
	link, err := reports.Share(t.Context(), "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{})
	must(t, err)
	admin, network := s.login(t, account.Admin), s.redis.Proxy(t)
	s.service = s.peer(t, service.Config{Redis: network.URL}).service
	s.restart(t, web.Config{})

	s.SetRedisPatience(50 * time.Millisecond)
	network.StallAfter(0)
	for _, target := range []string{"/login", "/s/" + link.Token, "/trend?q=signin", "/api/v1/count?q=vip"} {
		if page := s.expect(t, 503, admin, "GET", target, nil).Body.String(); !strings.Contains(page, "is stalled") {
			t.Errorf("%s says %s", target, page)
		}
	}
	if page := s.expect(t, 503, nil, "POST", "/login", credentials("admin", goodPassword)).Body.String(); !strings.Contains(page, "is stalled") {
		t.Errorf("logging in says %s", page)
	}

	s.SetRedisPatience(time.Minute)
	network.Mend(t)
	s.expect(t, 200, admin, "GET", "/trend?q=signin", nil)
}

func TestWorkThatOutlastsTheStartOfAnAnswerKeepsItsPatience(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.Get("/download", func(c echo.Context) error {
		before := stall.In(c.Request().Context())
		c.Response().WriteHeader(http.StatusOK)
		if after := stall.In(c.Request().Context()); before == nil || after != nil {
			t.Errorf("the watch is %v before the answer, and %v after", before, after)
		}
		return nil
	})
	s.page(t, "/download", http.StatusOK)
}
