package service_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

// readOnlyQuestions holds the parameters that each analysis is asked with.
var readOnlyQuestions = map[string]string{
	"count":     "q=signin[ever] and city = 北京 and not first(order) and vip",
	"overview":  "q=signin",
	"trend":     "q=signin&unit=hour&to=2026-12-23",
	"retention": "start=first(signin)&return=order&where=has(city)",
	"memory":    "",
	"catalog":   "",
}

func TestEveryAnalysisWorksForAUserWhoMayOnlyRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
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
	refused, err := f.redis.Client.ACLLog(t.Context(), 10).Result()
	f.must(err)
	for _, entry := range refused {
		t.Errorf("Redis refused %s", entry.Object)
	}
}
