package service_test

import (
	"testing"

	"rollcall/service"
)

func TestTheMeanPoolsTheCompleteCells(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ids := idsUpTo(2300)
	f.record("register", "2026-12-22", ids[:1000]...)
	f.record("signin", "2026-12-23", ids[:500]...)
	f.record("register", "2026-12-23", ids[1000:1500]...)
	f.record("signin", "2026-12-24", ids[1000:1400]...)
	f.record("register", "2026-12-24", ids[1500:2200]...)
	f.record("signin", "2026-12-25", ids[1500:1510]...)
	expect := func(want string) {
		t.Helper()
		result, err := f.Retention(t.Context(), service.RetentionRequest{Start: "register", Return: "signin"})
		if f.must(err); orNull(result.Mean[1].Rate) != want {
			t.Errorf("the mean of day 1 is %s, want %s", orNull(result.Mean[1].Rate), want)
		}
	}
	expect("0.6")
	f.record("register", "2026-12-10", ids[1800:]...) // 500, of whom nobody returns
	expect("0.45")
}
