package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/report"
	analysisview "rollcall/views/analysis"
	"rollcall/web"
)

const (
	queryOfOneID = "signin and id in 1..1"
	idsRefused   = "asks about particular users, which takes an editor"
)

func TestANewRouteRestrictsIDsWithoutAskingTo(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	count := func(c echo.Context) error {
		result, err := s.service.Count(c.Request().Context(), service.CountRequest{Query: queryOfOneID})
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, result)
	}
	s.Add("GET", "/new", account.View, count)
	s.Add("POST", "/api/v1/new", account.Enter, count)
	s.Add("GET", "/new-and-public", account.Public, count)

	viewer, recorder, editor := s.bearer(t, "v", account.Viewer), s.bearer(t, "r", account.Recorder), s.bearer(t, "e", account.Editor)
	for _, refused := range []struct {
		who          http.Header
		method, path string
	}{{viewer, "GET", "/new"}, {viewer, "POST", "/api/v1/new"}, {recorder, "POST", "/api/v1/new"}, {nil, "GET", "/new-and-public"}} {
		if body := s.expect(t, 403, refused.who, refused.method, refused.path, nil).Body.String(); !strings.Contains(body, idsRefused) {
			t.Errorf("%s %s is refused for another reason: %.300s", refused.method, refused.path, body)
		}
	}
	s.expect(t, 200, editor, "GET", "/new", nil)
	s.expect(t, 200, editor, "POST", "/api/v1/new", nil)
}

func TestTheExemptRoutesAnswerAboutIDs(t *testing.T) {
	t.Parallel()
	s, ctx := newTeam(t), t.Context()
	reports, question := report.New(s.service), url.Values{"q": {queryOfOneID}}.Encode()
	saved, err := reports.Create(ctx, "ann", report.Definition{Heading: report.Heading{Title: "The first user"}, Analysis: "count", Params: question})
	must(t, err)
	dashboard, err := reports.CreateDashboard(ctx, "ann", report.Layout{Heading: report.Heading{Title: "Home"}, Tiles: []report.Tile{{Report: saved.ID}}})
	must(t, err)
	must(t, reports.SetHomePage(ctx, dashboard.ID))
	link, err := reports.Share(ctx, "ann", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{})
	must(t, err)

	viewer, recorder := s.bearer(t, "v", account.Viewer), s.bearer(t, "r", account.Recorder)
	tried := map[string]struct {
		who    http.Header
		target string
	}{
		"/":                      {viewer, "/"},
		"/reports/:id":           {viewer, "/reports/" + saved.ID},
		"/dashboards/:id":        {viewer, "/dashboards/" + dashboard.ID},
		"/s/:token":              {nil, "/s/" + link.Token},
		"/s/:token/:file":        {nil, "/s/" + link.Token + "/1.csv"},
		"/api/v1/reports/:id":    {viewer, "/api/v1/reports/" + saved.ID},
		"/api/v1/dashboards/:id": {viewer, "/api/v1/dashboards/" + dashboard.ID},
		"/api/v1/contains":       {recorder, "/api/v1/contains?user=1&" + question},
		"/api/v1/first-free":     {recorder, "/api/v1/first-free?" + question},
	}
	for route, request := range tried {
		if !slices.Contains(web.ExemptFromRestrictIDs, route) {
			t.Errorf("%s is not listed as exempt", route)
		}
		// A visitor is told that a report failed, but not why.
		body := s.expect(t, 200, request.who, "GET", request.target, nil).Body.String()
		if strings.Contains(body, idsRefused) || strings.Contains(body, "could not be answered") {
			t.Errorf("%s refuses the ids", route)
		}
	}
	if len(tried) != len(web.ExemptFromRestrictIDs) {
		t.Errorf("%d routes are exempt, and %d were meant to be", len(web.ExemptFromRestrictIDs), len(tried))
	}

	// With a parameter, the home page is the overview of a question that the viewer wrote.
	if body := s.expect(t, 403, viewer, "GET", "/?"+question, nil).Body.String(); !strings.Contains(body, idsRefused) {
		t.Errorf("the overview on the home page is refused for another reason: %.300s", body)
	}
}

func TestAViewerCannotAimAnyQuestionAtOneID(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	s.recordOrders(t)
	viewer, editor := s.bearer(t, "v", account.Viewer), s.bearer(t, "e", account.Editor)
	for _, analysis := range service.Analyses() {
		fields := queryFields(t, analysis)
		if analysis.Totals && len(fields) < 2 {
			t.Errorf("%s takes queries only in %q, want where and one of its own", analysis.Name, fields)
		}
		for _, field := range fields {
			params, aimed := sampleParams(analysis), queryOfOneID
			if field == "m" && analysis.Name == "distribution" {
				continue // it takes one event, and no query
			} else if field == "m" {
				aimed = "users(" + aimed + ")"
			}
			params[field] = append([]string{aimed}, params[field][min(1, len(params[field])):]...)
			wantField, cause := field, idsRefused
			if analysis.NamesUsers {
				wantField, cause = "", "the role viewer may not"
			}

			route := "/api/v1/" + analysis.Name + "?" + params.Encode()
			s.expect(t, http.StatusOK, editor, "GET", route, nil)
			got := failure(t, s.as(t, viewer, "GET", route, nil), http.StatusForbidden)
			if got.Code != fault.Forbidden || got.Field != wantField || !strings.Contains(got.Message, cause) {
				t.Errorf("%s is refused as %s in the field %q: %s", route, got.Code, got.Field, got.Message)
			}
			if view := analysisview.ViewOf(analysis.Name); view != nil {
				wantShown(t, s.as(t, viewer, "GET", view.Section.Path+"?"+params.Encode(), nil), http.StatusForbidden, "main", cause)
			}
		}
	}
}

var sampleEvent = regexp.MustCompile(`\b(signin|register|order)\b`)

// queryFields lists the parameters in which an analysis takes a query: where, and those that name an event in its sample.
func queryFields(t *testing.T, analysis service.Analysis) (fields []string) {
	request := analysis.Sample()
	must(t, service.Bind(request, url.Values{"where": {"signin"}}))
	for field, values := range service.Params(request) {
		if slices.ContainsFunc(values, sampleEvent.MatchString) {
			fields = append(fields, field)
		}
	}
	return fields
}
