package service_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) saveFormula(name, metric string) error {
	return f.SaveFormula(f.t.Context(), service.Formula{Name: name, Metric: metric})
}

func (f *fixture) expectFormulas(want string) {
	f.t.Helper()
	list, err := f.Formulas(f.t.Context())
	f.must(err)
	var listed strings.Builder
	for _, formula := range list.Formulas {
		fmt.Fprintf(&listed, "%s: %s %v; ", formula.Name, formula.Metric, formula.UsedBy)
	}
	if got := listed.String(); got != want {
		f.t.Errorf("the formulas are %q, want %q", got, want)
	}
}

func (f *fixture) expectFormula(name, want string) {
	f.t.Helper()
	result, err := f.Metric(f.t.Context(), service.MetricRequest{Metric: name, Scope: service.Scope{From: "2026-12-22", To: "2026-12-23"}})
	if f.must(err); result.Value.String() != want {
		f.t.Errorf("%s is %s, want %s", name, result.Value, want)
	}
}

func TestAFormulaInUseCanBeRedefinedButNeitherDeletedNorBroken(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t), t.Context()
	f.fill()
	f.must(f.save("active", "signin"))
	f.must(f.saveFormula(" paying-share ", "USERS(order)÷users(active)"))
	f.must(f.saveFormula("percent", `100*"paying-share"`))
	f.expectFormula("percent", "40")
	f.must(f.save("active", "signin and not city = 上海"))
	f.expectFormula("percent", "50")
	f.expectFormulas(`paying-share: users(order) / users(active) [percent]; percent: 100 * "paying-share" []; `)

	f.expectFault(f.saveFormula("paying-share", "percent / 100"), fault.InvalidQuery, "cannot depend on itself")
	f.expectFault(f.saveFormula("loop", "loop + 1"), fault.InvalidQuery, "loop → loop")
	f.expectFault(f.DeleteFormula(ctx, "paying-share"), fault.Conflict, "used by the saved formula percent")
	f.expectFault(f.DeleteAudience(ctx, "active"), fault.Conflict, "used by the saved formula paying-share")
	f.expectFault(f.Delete(ctx, "order"), fault.Conflict, "used by the saved formula paying-share")
	f.must(f.saveFormula("new", "users(first(active))"))
	f.expectFault(f.save("active", "vip"), fault.Conflict, "would break new")

	f.must(f.Delete(ctx, "new"))
	f.must(f.DeleteFormula(ctx, "percent"))
	f.must(f.DeleteFormula(ctx, "paying-share"))
	f.expectFormulas("")
	f.expectAudiences("active: signin and not city = 上海 []; ")
}

func TestAFormulaIsNoSetOfUsers(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t), t.Context()
	f.fill()
	f.must(f.save("active", "signin"))
	f.must(f.saveFormula("dau", "users(signin)"))
	for name, kind := range map[string]string{"signin": "event", "vip": "tag", "city": "dimension", "active": "audience"} {
		f.expectFault(f.saveFormula(name, "1"), fault.Conflict, kind)
		f.expectFault(f.DeleteFormula(ctx, name), fault.NotFound, "no saved formula")
	}
	f.expectFault(f.saveFormula("typo", "users(singin)"), fault.InvalidQuery, "did you mean signin")
	f.expectFault(f.saveFormula("set", "signin and vip"), fault.InvalidQuery, "users(signin and vip)")
	f.expectFault(f.CreateFormula(ctx, service.Formula{Name: "dau", Metric: "1"}), fault.Conflict, "already a saved formula")
	f.expectFault(f.ReplaceFormula(ctx, service.Formula{Name: "dau", Metric: "1"}, "old"), fault.Conflict, "someone else saved this formula")
	f.expectFault(f.save("dau", "signin"), fault.Conflict, "is a formula")
	f.expectFault(f.save("some", "vip and dau"), fault.InvalidQuery, "dau is a formula, which is a number")
	f.expectFault(f.DeleteAudience(ctx, "dau"), fault.NotFound, "no saved audience")
	_, err := f.Record(ctx, service.Event{Event: "dau", User: "1"})
	f.expectFault(err, fault.Conflict, "formula")

	user, err := f.User(ctx, service.UserRequest{ID: "1"})
	if f.must(err); strings.Join(user.Tags, " ") != "vip" {
		t.Errorf("the user's tags are %q", user.Tags)
	}
	if problems := f.check(false).Problems; len(problems) > 0 {
		t.Errorf("check finds %+v", problems)
	}
	f.restored(nil).expectFormula("dau", "5")
}

func TestTheFirstFormulaRaisesFormat1(t *testing.T) {
	t.Parallel()
	f := thawed(t)
	for _, c := range []struct {
		metric     string
		upgradable bool
	}{{"users(nothing)", true}, {"users(all)", false}} {
		refusal := f.saveFormula("everyone", c.metric)
		if upgradable, err := f.Upgradable(t.Context()); err != nil || upgradable != c.upgradable || (refusal != nil) != c.upgradable {
			t.Errorf("after %s, which gave %v, upgradable is %t, %v", c.metric, refusal, upgradable, err)
		}
	}
}
