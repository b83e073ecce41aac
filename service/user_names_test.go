package service_test

import (
	"fmt"
	"slices"
	"testing"

	"rollcall/service"
	"rollcall/service/period"
)

func TestOneUserIsAnsweredAmongMoreSetsThanAQuestionMayRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const names, days = 420, 365
	events := make([]service.Event, names)
	for n := range events {
		events[n] = service.Event{Event: fmt.Sprintf("e%03d", n), User: "1"}
	}
	_, err := f.Record(t.Context(), events...)
	f.must(err)
	// Listing the earlier days in the catalog is much quicker than writing them, and they are read all the same.
	today, record := period.DayOf(f.now), f.prefix+":{catalog}:name:"
	term, listed := f.redis.Client.HGet(t.Context(), record+"e000", "day:"+today.String()).Val(), map[string]string{}
	for back := range period.Day(days) {
		listed["day:"+(today-back).String()] = term
	}
	for _, event := range events {
		f.must(f.redis.Client.HSet(t.Context(), record+event.Event, listed).Err())
	}
	f.record("e419", "2026-12-24", "1")
	f.record("e200", "2025-01-01", "2")
	f.move("北京", "1")
	f.tag("vip", "", "1")
	f.lose("{0}:day:2026-12-25:e000")
	f.lose("{0}:day:2026-12-25:e418")

	user, err := f.User(t.Context(), service.UserRequest{ID: "1"})
	f.must(err)
	if len(user.Events) != names {
		t.Fatalf("the user has %d events, want %d", len(user.Events), names)
	}
	const want = "[] [2026-12-25] [2026-12-24 2026-12-25] 2 [vip] map[city:北京] 2025-01-01 partial"
	first, last := user.Events[0], user.Events[names-1]
	if got := fmt.Sprintf("%v %v %v %d %v %v %s %s", first.Days, first.Missing, last.Days, last.Streak, user.Tags, user.Dimensions, user.From, user.State); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if notes := []string{
		"Data of e000 and e418 for 2026-12-25 is gone from Redis before its time: it was evicted or deleted.",
		"Today is not over, so numbers that include it can still change.",
		"The history of e200 begins on 2025-01-01; anything earlier is not known.",
		"The history of e000, e001, e002 and 416 more begins on 2025-12-26; anything earlier is not known.",
	}; !slices.Equal(user.Notes, notes) {
		t.Errorf("the notes are %q, want %q", user.Notes, notes)
	}
}
