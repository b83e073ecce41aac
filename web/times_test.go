package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/report"
)

const (
	twoDays = "from=2037-12-08&to=2037-12-09"
	// twoDaysInISO has the same days in Shanghai, with a + that is not escaped.
	twoDaysInISO = "from=2037-12-07T16:00:00.000Z&to=2037-12-10T00:00:00+08:00"
)

var twoDaysInMilliseconds = fmt.Sprintf("from=%d&to=%d", now.Add(-60*time.Hour).UnixMilli(), now.Add(-12*time.Hour).UnixMilli()-1)

func TestEveryAnalysisTakesTimesAsTheirDays(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	targets := []string{"/api/v1/calendar?event=signin&user=1"}
	for _, analysis := range service.Analyses() {
		params := sampleParams(analysis)
		params.Del("from")
		params.Del("to")
		targets = append(targets, "/api/v1/"+analysis.Name+"?"+params.Encode())
	}
	for _, target := range targets {
		if strings.Contains(target, "/memory?") || strings.Contains(target, "/calculator?") { // they have no range
			continue
		}
		want := s.get(t, target+"&"+twoDays)
		for _, times := range []string{twoDaysInISO, twoDaysInMilliseconds} {
			if got := s.get(t, target+"&"+times); got.Code != http.StatusOK || got.Body.String() != want.Body.String() {
				t.Errorf("%s&%s gives %d %.300s, want %.300s", target, times, got.Code, got.Body, want.Body)
			}
		}
	}
}

func TestTimesOnPagesAndInReports(t *testing.T) {
	t.Parallel()
	s := shop(t)
	path := s.link(t, s.toShare(t, "Sign-ins", "count", "q=signin&"+twoDaysInISO), `{}`).path()
	s.play(t, []scenario{
		{"the fields show the days", "/trend?q=signin&" + twoDaysInMilliseconds, http.StatusOK, shown{"#from": "2037-12-08", "#to": "2037-12-09"}},
		{"seconds stay in their field", "/trend?q=signin&from=2143814400", http.StatusBadRequest, shown{"#from[aria-invalid]": "2143814400"}},
		{"a report", path, http.StatusOK, shown{".stat-value": "5"}},
		{"a visitor's times change nothing", path + "?from=2037-12-10T01:00:00Z&to=2037-12-10T02:00:00Z", http.StatusOK, shown{".stat-value": "5"}},
	})

	for _, day := range []string{"2037-12-07", "2037-12-09", "2037-12-10"} {
		expectAnswer(t, s.call(t, "POST /annotations", `{"day":"`+day+`","text":"a release"}`), "{")
	}
	notes := decode[report.AnnotationList](t, s.get(t, "/api/v1/annotations?"+twoDaysInISO), http.StatusOK).Annotations
	if len(notes) != 1 || notes[0].Day.String() != "2037-12-09" {
		t.Errorf("the annotations are %+v", notes)
	}
}

func TestTimesInsideADay(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.Configure(t.Context(), "signin", service.NameSettings{Hourly: new(true)}))
	trend := decode[service.TrendResult](t, s.get(t, "/api/v1/trend?q=signin&unit=hour&from=2037-12-09T14:00:00Z&to=2037-12-09T20:00:00Z"), http.StatusOK)
	if points := trend.Series[0].Points; len(points) != 48 || points[0].Period != "2037-12-09T00" ||
		!strings.Contains(strings.Join(trend.Notes, " "), "widened to whole days in the store's time zone, from 2037-12-09 to 2037-12-10") {
		t.Errorf("six hours over midnight give %d points, and the notes %q", len(points), trend.Notes)
	}

	days := service.DayRange{Event: "signin", From: "2037-12-07T16:00:00Z", To: "2037-12-09T00:00:00Z"}
	if err := s.service.DeleteDays(t.Context(), days); err == nil || fault.From(err).Field != "to" {
		t.Errorf("deleting part of a day gives %v", err)
	}
	days.To = "2037-12-09T16:00:00Z"
	if stored, err := s.service.StoredDays(t.Context(), days); err != nil || fmt.Sprint(stored) != "[2037-12-08 2037-12-09]" {
		t.Errorf("whole days give %v, %v", stored, err)
	}
}
