package service_test

import (
	"testing"

	"rollcall/service"
)

func TestTheDropAfterAStepWithNoCountHasNone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.lose("{0}:day:2026-12-23:order")
	request := service.FunnelRequest{Steps: []string{"vip", "order", "signin"}, Window: "0", Scope: service.Scope{From: "2026-12-23", To: "2026-12-23"}}
	result, err := f.Funnel(t.Context(), request)
	f.must(err)
	for _, step := range result.Steps[1:] {
		if step.Dropped.Count != nil || step.Dropped.State != service.Missing {
			t.Errorf("the drop to %s is %s and %s, want null and missing", step.Query, orNull(step.Dropped.Count), step.Dropped.State)
		}
	}
}
