package service_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

// widerQuestions read more kinds of key than the samples of their analyses do.
var widerQuestions = map[string]string{
	"count":     "q=signin[ever] and city = 北京 and not first(order) and vip",
	"trend":     "q=signin&unit=hour&to=2026-12-23",
	"retention": "start=first(signin)&return=order&where=has(city)",
	"narrowing": "q=signin[ever] and not vip",
	"overlap":   "q=signin&q=order&q=vip&from=2026-12",
	"breakdown": "q=active&by=city&from=2026-12",
	"funnel":    "step=signin&step=order",
	"lifecycle": "q=active",
	"streaks":   "q=signin&to=2026-12-23",
	"members":   "q=signin[ever]&after=2",
	"metric":    "m=users(order) / users(active)&to=2026-12-23",
}

// question is an analysis's entry in widerQuestions, or else its sample.
func (f *fixture) question(analysis service.Analysis) service.Request {
	f.t.Helper()
	text, listed := widerQuestions[analysis.Name]
	if !listed {
		return analysis.Sample()
	}
	params, err := url.ParseQuery(text)
	f.must(err)
	request := analysis.New()
	f.must(service.Bind(request, params))
	return request
}

func TestEveryAnalysisWorksForAUserWhoMayOnlyRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.record("register", "2026-12-22", "1", "2")
	f.trade("order", "24 1 ios 19.90")
	f.must(f.save("active", "signin or order"))
	writer := f.Service
	f.reopen(f.redis.ReadOnlyURL(t))
	if _, err := f.Record(t.Context(), service.Event{Event: "signin", User: "1"}); err == nil {
		t.Fatal("the reader could write")
	}
	f.must(f.redis.Client.ACLLogReset(t.Context()).Err())
	for _, analysis := range service.Analyses() {
		answer := func(svc *service.Service) string {
			result, err := svc.Run(t.Context(), f.question(analysis))
			if err != nil {
				t.Fatalf("%s: %v", analysis.Name, err)
			}
			var csv strings.Builder
			f.must(result.Table().WriteCSV(&csv))
			return csv.String()
		}
		if got, want := answer(f.Service), answer(writer); got != want {
			t.Errorf("%s gave the reader %s, want %s", analysis.Name, got, want)
		}
	}
	if got, want := f.lookUps(), "true [2026-12-22 2026-12-23] 4"; got != want {
		t.Errorf("contains, calendar and first-free gave the reader %s, want %s", got, want)
	}
	if got := f.export(service.MembersRequest{Query: "vip"}, "txt"); got != "1\n1000001\n" {
		t.Errorf("the reader exported %q", got)
	}
	refused, err := f.redis.Client.ACLLog(t.Context(), 10).Result()
	f.must(err)
	for _, entry := range refused {
		t.Errorf("Redis refused %s", entry.Object)
	}
}

// lookUps asks the questions that applications ask, which are not among the analyses.
func (f *fixture) lookUps() string {
	contains, err := f.Contains(f.t.Context(), service.ContainsRequest{Query: "active[ever]", User: "张三"})
	f.must(err)
	calendar, err := f.Calendar(f.t.Context(), service.CalendarRequest{Event: "signin", User: "1"})
	f.must(err)
	free, err := f.FirstFree(f.t.Context(), service.FirstFreeRequest{Query: "all", Start: "1"})
	f.must(err)
	return fmt.Sprint(orNull(contains.Contains), " ", calendar.Days, " ", orNull(free.ID))
}
