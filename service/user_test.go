package service_test

import (
	"testing"

	"rollcall/service"
)

func TestARangeBoundsAUsersDaysAndNotTheirStreak(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, day := range []string{"2026-12-22", "2026-12-23", "2026-12-24"} {
		f.record("signin", day, "1")
	}
	user, err := f.User(t.Context(), service.UserRequest{ID: "1", To: "2026-12-22"})
	f.must(err)
	if got := user.Events[0]; len(got.Days) != 1 || got.Streak != 3 || got.Longest != 3 {
		t.Errorf("got %+v, want one day and a streak of 3", got)
	}
}
