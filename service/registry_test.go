package service_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

// hasWho reports whether any Who inside a result is filled in.
func hasWho(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return !v.IsNil() && hasWho(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			if hasWho(v.Index(i)) {
				return true
			}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name == "Who" && !value.IsZero() || field.IsExported() && hasWho(value) {
				return true
			}
		}
	}
	return false
}

func TestEveryAnalysisAnswersItsSampleAlikeWithAndWithoutWho(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(f.Generate(t.Context(), service.GenerateRequest{Users: 2000, Days: 40, Seed: 1, Amounts: true}, nil))
	for _, analysis := range service.Analyses() {
		if analysis.Summary == "" || len(analysis.Examples) == 0 {
			t.Errorf("%s has no summary or no example", analysis.Name)
		}
		full, err := f.Run(t.Context(), analysis.Sample())
		if err != nil {
			t.Fatalf("%s: %v", analysis.Name, err)
		}
		if got, want := reflect.TypeOf(full), reflect.TypeOf(analysis.NewResult()); got != want {
			t.Errorf("%s answers with %s, and announces %s", analysis.Name, got, want)
		}
		if !analysis.Totals {
			continue
		}
		bare, err := f.Run(service.WithoutWho(t.Context()), analysis.Sample())
		f.must(err)
		// A count is the one result with no number that leads elsewhere.
		if hasWho(reflect.ValueOf(full)) != (analysis.Name != "count") || hasWho(reflect.ValueOf(bare)) {
			t.Errorf("%s: Who must be there by default, and not under WithoutWho", analysis.Name)
		}
		fullJSON, _ := json.Marshal(full)
		if bareJSON, _ := json.Marshal(bare); string(bareJSON) != string(fullJSON) {
			t.Errorf("%s under WithoutWho:\ngot  %s\nwant %s", analysis.Name, bareJSON, fullJSON)
		}
	}
}

func TestTheLimitOnWhoHoldsOnlyThoseWhoShowIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	name := strings.Repeat("n", 200)
	_, err := f.Record(t.Context(), service.Event{Event: name, User: "1"})
	f.must(err)
	request := service.RetentionRequest{Start: strings.Repeat(name+" or ", 60) + name, Periods: "60", Scope: service.Scope{From: "today-99d"}}
	if _, err := f.Retention(t.Context(), request); err == nil || fault.From(err).Code != fault.OverLimit {
		t.Errorf("with Who: got %v, want it over the limit", err)
	}
	result, err := f.Retention(service.WithoutWho(t.Context()), request)
	f.must(err)
	if size := result.Cohorts[99].Size; size == nil || *size != 1 {
		t.Errorf("today's cohort has %v users, want 1", size)
	}
}

func TestRunTakesARequestByValueByPointerAndEmbedded(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	_, err := f.Record(t.Context(), service.Event{Event: "signin", User: "1"})
	f.must(err)
	request := service.CountRequest{Query: "signin"}
	for _, form := range []service.Request{request, &request, struct{ service.CountRequest }{request}} {
		result, err := f.Run(t.Context(), form)
		f.must(err)
		if count := *result.(*service.CountResult).Count; count != 1 {
			t.Errorf("%T counts %d users, want 1", form, count)
		}
	}
}
