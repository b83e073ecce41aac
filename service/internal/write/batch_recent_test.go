package write

import (
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

func TestARecentBuilderIsNeverThatOfAnotherSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var recent recentBuilders
		// These all differ by what leaves a builder's place the same.
		events := []*nameData{{number: 0}, {number: len(recent)}}
		days, segments := []period.Day{7, 7 + period.Day(len(recent))}, []store.Segment{3, 3 + store.Segment(len(recent))}
		kept := map[recentBuilder]*bitmap.Builder{}
		for range 50 {
			set := recentBuilder{
				event: events[rapid.IntRange(0, 1).Draw(t, "event")], day: rapid.SampledFrom(days).Draw(t, "day"), segment: rapid.SampledFrom(segments).Draw(t, "segment"),
			}
			if found := recent.find(set.event, set.day, set.segment); found != nil && found != kept[set] {
				t.Fatalf("found another builder for %+v", set)
			}
			kept[set] = new(bitmap.Builder)
			if recent.keep(set.event, set.day, set.segment, kept[set]); recent.find(set.event, set.day, set.segment) != kept[set] {
				t.Fatalf("lost the builder for %+v at once", set)
			}
		}
	})
}
