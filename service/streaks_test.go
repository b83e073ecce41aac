package service_test

import (
	"maps"
	"testing"

	"rollcall/service"
	"rollcall/service/period"
)

func TestStreaksOnEitherSideOfEachRound(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	yesterday, want := period.Date(2026, 12, 24), map[int]int64{}
	for i, user := range idsUpTo(7) {
		length := []int{15, 16, 17, 63, 64, 65, 300}[i]
		var events []service.Event
		for back := range period.Day(length) {
			events = append(events, service.Event{Event: "signin", User: user, Time: (yesterday - back).String()})
		}
		_, err := f.Record(t.Context(), events...)
		f.must(err)
		want[length] = 1

		result, err := f.Streaks(t.Context(), service.StreaksRequest{Query: "signin"})
		f.must(err)
		got := map[int]int64{}
		for _, bucket := range result.Buckets {
			if *bucket.Count > 0 {
				got[bucket.Days] = *bucket.Count
			}
		}
		if !maps.Equal(got, want) || len(result.Buckets) != length {
			t.Errorf("got %v in %d buckets, want %v in %d", got, len(result.Buckets), want, length)
		}
	}
}
