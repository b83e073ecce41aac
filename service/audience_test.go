package service_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) save(name, q string) error {
	return f.SaveAudience(f.t.Context(), service.Audience{Name: name, Query: q})
}

func (f *fixture) expectAudiences(want string) {
	f.t.Helper()
	list, err := f.Audiences(f.t.Context())
	f.must(err)
	var listed strings.Builder
	for _, a := range list.Audiences {
		fmt.Fprintf(&listed, "%s: %s %v; ", a.Name, a.Query, a.UsedBy)
	}
	if got := listed.String(); got != want {
		f.t.Errorf("the audiences are %q, want %q", got, want)
	}
}

func TestRedefiningAnAudienceChangesEveryQuestionAtOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.save("active", "order"))
	f.must(f.save("loyal", "days(active[2026-12-22..2026-12-23]) = 2"))
	f.expect("active[2026-12-23]", "2 complete")
	f.expect("loyal", "0 complete")

	other, err := f.open(service.Config{Redis: f.redis.URL})
	f.must(err)
	f.must(other.SaveAudience(t.Context(), service.Audience{Name: " active ", Query: "signin  OR order"}))
	f.expect("active[2026-12-23]", "3 complete")
	f.expect("loyal", "2 complete")
	f.expectAudiences("active: signin or order [loyal]; loyal: days(active[2026-12-22..2026-12-23]) = 2 []; ")
}

func TestAnAudienceInUseCanBeNeitherDeletedNorBroken(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.save("a", "signin"))
	f.must(f.save("b", "first(a)"))
	f.must(f.save("c", "b and vip"))
	f.expectFault(f.DeleteAudience(t.Context(), "a"), fault.Conflict, "used by the saved audience b")
	f.expectFault(f.save("a", "vip"), fault.Conflict, "would break b")
	f.expectFault(f.save("a", "signin or c"), fault.InvalidQuery, "cannot depend on itself")
	f.expectFault(f.save("a", "a"), fault.InvalidQuery, "a → a")
	f.expectFault(f.save("d", "not d"), fault.InvalidQuery, "d → d")
	f.expectAudiences("a: signin [b c]; b: first(a) [c]; c: b and vip []; ")

	for _, name := range []string{"c", "b", "a"} {
		f.must(f.DeleteAudience(t.Context(), name))
	}
	f.expectAudiences("")
	f.expectFault(f.DeleteAudience(t.Context(), "a"), fault.NotFound, "no saved audience")
	f.tag("a", "", "1")
	f.expect("a", "1 complete")
}

func TestAudiencesShareOneNamespace(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	for name, kind := range map[string]string{"signin": "event", "vip": "tag", "city": "dimension"} {
		f.expectFault(f.save(name, "order"), fault.Conflict, kind)
		f.expectFault(f.DeleteAudience(t.Context(), name), fault.NotFound, "no saved audience")
	}
	f.expectFault(f.save("all", "order"), fault.InvalidInput, "all")
	f.expectFault(f.save(" ", "order"), fault.InvalidInput, "name")
	f.expectFault(f.save("typo", "singin"), fault.InvalidQuery, "signin")
	f.must(f.save("buyer", "order"))
	_, err := f.Record(t.Context(), service.Event{Event: "buyer", User: "1"})
	f.expectFault(err, fault.Conflict, "audience")
	_, err = f.ChangeTag(t.Context(), service.TagChange{Tag: "buyer", Add: []service.UserID{"1"}})
	f.expectFault(err, fault.Conflict, "audience")
	f.expectAudiences("buyer: order []; ")
}

func TestAudiencesNestTwentyDeep(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.save("a1", "vip"))
	for i := 2; i <= 20; i++ {
		f.must(f.save(fmt.Sprint("a", i), fmt.Sprintf("a%d or a%[1]d", i-1)))
	}
	f.expect("a20", "2 complete")
	f.expectFault(f.save("a21", "a20"), fault.InvalidQuery, "20 deep")
}
