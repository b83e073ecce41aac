//go:build servers

package service_test

import (
	"context"
	"testing"

	"rollcall/service"
)

// aVisitorOfTwoDays has paid 5 and then 6, and logged in as a user of a segment that has no payments yet.
var aVisitorOfTwoDays = inTurn(
	paying(twoDays[0], payment{"anon:a1", 5, "web"}), paying(twoDays[1], payment{"anon:a1", 6, "web"}), linking("a1", "3000000"),
)

func TestAMergeDoesNotBringBackWhatIsDeletedUnderIt(t *testing.T) {
	deletingFirstDay := func(ctx context.Context, svc *service.Service) (string, error) {
		return "", svc.DeleteDays(ctx, service.DayRange{Event: "pay", From: "2026-12-22", To: "2026-12-22"})
	}
	for name, c := range map[string]struct {
		deletion call
		want     string
	}{"an event": {deleting("pay"), "2"}, "a day": {deletingFirstDay, "8"}} {
		t.Run(name, func(t *testing.T) {
			beforeEachCommand(t, aVisitorOfTwoDays, merging, func(f *fixture, _ func()) { f.try(c.deletion) }, func(f *fixture, err error) {
				f.must(err)
				f.do(paying(twoDays[0], payment{"anon:a1", 1, "web"}), paying(twoDays[1], payment{"anon:a1", 1, "web"}))
				f.expectRows(service.MetricRequest{Metric: revenue, Scope: service.Scope{From: "2026-12-22", To: "2026-12-23"}}, "2026-12-23,"+c.want+",")
				f.expectUsers("all", "3000000")
				f.expectNoProblems()
			})
		})
	}
}
