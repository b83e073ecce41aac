package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/report"
)

func TestTheDemosReportsAnswerInEveryLanguage(t *testing.T) {
	ctx := t.Context()
	for _, language := range locale.All() {
		a := &app{stderr: io.Discard, language: language}
		err := a.withStoreAt(ctx, service.Config{Redis: "redis://" + miniredis.RunT(t).Addr(), Timezone: "UTC"}, func(svc *service.Service) error {
			if err := a.generate(ctx, svc, service.GenerateRequest{Users: 500, Days: 33, Seed: 1, Amounts: true}); err != nil {
				return err
			}
			p := newParts(svc, nil, delivery.Config{})
			reports := p.reports
			if err := saveDemoReports(ctx, svc, reports, language); err != nil {
				return err
			}
			if err := saveDemoAnnotations(ctx, p.acts, language); err != nil {
				return err
			}
			expectReleasesOnTheirDays(t, p, language)
			saved, err := reports.Search(ctx, "")
			if n := sampleNamesIn(language); len(saved) != 10+len(morningExtras(n))+len(growthTiles(n)) {
				t.Errorf("the demo in %s has %d reports", language.Tag, len(saved))
			}
			for _, each := range saved {
				if answer := reports.Answer(ctx, each); answer.Failure != nil || len(answer.Result.Table().Rows) == 0 {
					t.Errorf("%s has no answer: %v", each.Title, answer.Failure)
				}
			}
			return err
		})
		if err != nil {
			t.Errorf("the demo in %s: %v", language.Tag, err)
		}
	}
}

func expectReleasesOnTheirDays(t *testing.T, p parts, language *locale.Language) {
	t.Helper()
	list, err := p.reports.Annotations(t.Context(), report.AnnotationRange{})
	if err != nil || len(list.Annotations) != 3 {
		t.Fatalf("the demo in %s has the annotations %v (%v)", language.Tag, list, err)
	}
	used := func(version string, day period.Day) bool {
		property := query.Quote(language.Say(message.Sense("sample name", "version")))
		result, err := p.service.Count(t.Context(), service.CountRequest{Query: fmt.Sprintf("%s{%s = %s}[%s]", sampleNamesIn(language).signin, property, version, day)})
		if err != nil {
			t.Fatal(err)
		}
		return *result.Count > 0
	}
	for i, version := range []string{"5.0", "5.1"} {
		if a := list.Annotations[i]; !strings.Contains(a.Text, version) || used(version, a.Day-1) || !used(version, a.Day) {
			t.Errorf("%q on %s is not the first day of %s", a.Text, a.Day, version)
		}
	}
}
