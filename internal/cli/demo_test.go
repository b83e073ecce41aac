package cli

import (
	"io"
	"testing"

	"github.com/alicebob/miniredis/v2"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/report"
)

func TestTheDemosReportsAnswerInEveryLanguage(t *testing.T) {
	ctx := t.Context()
	for _, language := range locale.All() {
		a := &app{stderr: io.Discard, language: language}
		err := a.withStoreAt(ctx, service.Config{Redis: "redis://" + miniredis.RunT(t).Addr(), Timezone: "UTC"}, func(svc *service.Service) error {
			if err := a.generate(ctx, svc, service.GenerateRequest{Users: 500, Days: 31, Seed: 1, Amounts: true}); err != nil {
				return err
			}
			reports := report.New(svc)
			if err := saveDemoReports(ctx, svc, reports, language); err != nil {
				return err
			}
			saved, err := reports.Search(ctx, "")
			if len(saved) != len(morningReports(language))+len(growthReports(language)) {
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
