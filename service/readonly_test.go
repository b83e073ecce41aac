package service_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

// readOnlyQuestions holds the parameters that each analysis is asked with.
var readOnlyQuestions = map[string]string{
	"count":      "q=signin[ever] and city = 北京 and not first(order) and vip",
	"overview":   "q=signin",
	"trend":      "q=signin&unit=hour&to=2026-12-23",
	"retention":  "start=first(signin)&return=order&where=has(city)",
	"narrowing":  "q=signin[ever] and not vip",
	"overlap":    "q=signin&q=order&q=vip&from=2026-12",
	"breakdown":  "q=active&by=city&from=2026-12",
	"funnel":     "step=signin&step=order",
	"lifecycle":  "q=active",
	"stickiness": "q=signin",
	"streaks":    "q=signin&to=2026-12-23",
	"members":    "q=signin[ever]&after=2",
	"user":       "id=1",
	"memory":     "",
	"calculator": "users=1000",
	"catalog":    "",
	"inventory":  "",
}

func TestEveryAnalysisWorksForAUserWhoMayOnlyRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.save("active", "signin or order"))
	writer := f.Service
	f.reopen(f.redis.ReadOnlyURL(t))
	if _, err := f.Record(t.Context(), service.Event{Event: "signin", User: "1"}); err == nil {
		t.Fatal("the reader could write")
	}
	f.must(f.redis.Client.ACLLogReset(t.Context()).Err())
	for _, analysis := range service.Analyses() {
		text, listed := readOnlyQuestions[analysis.Name]
		if !listed {
			t.Errorf("add a question for %s to readOnlyQuestions", analysis.Name)
			continue
		}
		params, err := url.ParseQuery(text)
		f.must(err)
		answer := func(svc *service.Service) string {
			request := analysis.New()
			f.must(service.Bind(request, params))
			result, err := svc.Run(t.Context(), request)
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
