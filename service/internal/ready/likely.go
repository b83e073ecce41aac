package ready

import (
	"context"
	"slices"
	"strings"
	"time"

	"rollcall/service/internal/engine"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

const (
	// recentDays is the newest day and a whole month before it.
	recentDays = 32
	// mostEntries bounds the segments of sets whose index entries a round reads.
	mostEntries = 100_000
	// mostValueKeys is the most values of an attached dimension that is loaded. It has a key for each, and a question reads few.
	mostValueKeys = 16
	// mostNamesInAll bounds the store in which a round looks up every attached name for all, unless that has a key of its own.
	mostNamesInAll = 1000
)

// mostNames bounds the names of each kind that a round looks at.
var mostNames = map[store.Kind]int{store.Dimension: 20, store.Tag: 30, store.Event: 50}

// likelyNames picks the names that are likeliest to be asked about. Nothing records which are, so it takes the
// shortest, as the menus do, and those of a family last.
func likelyNames(list []store.Listed) (names []string) {
	rank := func(entry store.Listed) int { return min(1, strings.Count(entry.Text, ":"))<<16 + len(entry.Text) }
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b store.Listed) int { return rank(a) - rank(b) })
	taken := map[store.Kind]int{}
	for _, entry := range list {
		if taken[entry.Kind]++; taken[entry.Kind] <= mostNames[entry.Kind] {
			names = append(names, entry.Text)
		}
	}
	return names
}

// likelyRecords returns the record of all, if there is one, and then those of the likely names.
func likelyRecords(ctx context.Context, sets *store.Store, view *source.View, attached store.Attachments) ([]*store.Record, error) {
	list, err := view.List(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := sets.Lookup(ctx, store.All)
	if err != nil {
		return nil, err
	}
	all := stored[0]
	if _, hasKey := attached.Of(store.All); hasKey || len(list) <= mostNamesInAll {
		if all, err = view.Everyone(ctx, all); err != nil {
			return nil, err
		}
	}
	records, err := view.Describe(ctx, likelyNames(list)...)
	if all != nil {
		records = slices.Insert(records, 0, all)
	}
	return records, err
}

// likelySets groups the sets of some records, the most useful first: all, each dimension, each tag, each day of each event
// from the newest back, and their unions. Where the data has stopped, the pages show its last days, so those count as recent.
func likelySets(records []*store.Record, attached store.Attachments, now time.Time) [][]engine.Stored {
	var everyone, dimensions, tags, days, unions, everyKey [][]engine.Stored
	_, allHasKey := attached.Of(store.All)
	for _, record := range records {
		switch {
		case record.Name == store.All:
			for _, set := range tagSets(record, now) {
				if set.Record.Outside && !allHasKey { // it is then made of every attached key, of any age
					everyKey = append(everyKey, []engine.Stored{set})
				} else {
					everyone = append(everyone, []engine.Stored{set})
				}
			}
		case record.Kind == store.Dimension:
			dimensions = append(dimensions, dimensionSets(record))
		case record.Kind == store.Tag:
			tags = append(tags, tagSets(record, now))
		}
	}
	newest := newestDay(records, now)
	for day := newest; day > newest-recentDays; day-- {
		for _, record := range records {
			for _, found := range record.Within(period.Daily.Of(day)) {
				days = append(days, daySets(record, found, now))
			}
		}
	}
	for _, record := range records {
		unions = append(unions, unionSets(record, period.Range{From: newest - recentDays + 1, To: newest})...)
	}
	left := mostEntries
	return slices.DeleteFunc(slices.Concat(everyone, dimensions, tags, days, unions, everyKey), func(group []engine.Stored) bool {
		entries := 0
		for _, set := range group {
			entries += len(set.Record.Segments)
		}
		if entries > left {
			return true
		}
		left -= entries
		return false
	})
}

// newestDay is the last day, up to today, on which any event has users. It is today if there is none.
func newestDay(records []*store.Record, now time.Time) period.Day {
	var last []period.Day
	for _, record := range records {
		for _, day := range slices.Backward(record.Days) {
			if day.Day <= period.DayOf(now) && day.Held(now.Unix()) {
				last = append(last, day.Day)
				break
			}
		}
	}
	if last == nil {
		return period.DayOf(now)
	}
	return slices.Max(last)
}

func tagSets(tag *store.Record, now time.Time) (sets []engine.Stored) {
	if tag.Undated.Has(store.Written) && !tag.Undated.Expired(now.Unix()) {
		sets = append(sets, engine.Stored{Record: tag, Set: tag.Tag()})
	}
	if keys := tag.Attached; keys != nil && keys.Standing.Read() {
		for _, part := range keys.Parts {
			sets = append(sets, engine.Stored{Record: keys.Keys, Set: store.Set{Name: tag.Name, Part: part}})
		}
	}
	return sets
}

func dimensionSets(dimension *store.Record) (sets []engine.Stored) {
	switch keys := dimension.Attached; {
	case keys == nil:
		for bit := range store.Slices {
			sets = append(sets, engine.Stored{Record: dimension, Set: dimension.Slice(bit)})
		}
	case keys.Standing.Read() && len(keys.Values) <= mostValueKeys:
		for _, value := range keys.Values {
			sets = append(sets, engine.Stored{Record: keys.Keys, Set: store.Set{Name: dimension.Name, Part: store.ValuePart(value)}})
		}
	}
	return sets
}

func daySets(event *store.Record, day store.Day, now time.Time) (sets []engine.Stored) {
	if day.Has(store.Written) && !day.Expired(now.Unix()) {
		sets = append(sets, engine.Stored{Record: event, Set: event.Day(day.Day)})
	}
	if day.Standing.Read() {
		sets = append(sets, engine.Stored{Record: event.Attached.Keys, Set: event.Day(day.Day)})
	}
	return sets
}

// unionSets has a group for each stored union that a question about some days may read in the place of days.
func unionSets(event *store.Record, days period.Range) (groups [][]engine.Stored) {
	taken := map[store.Part]bool{}
	for _, day := range slices.Backward(event.Within(days)) {
		for _, union := range event.UnionsFrom(day.Day, nil) {
			if !taken[union.Part] {
				taken[union.Part], groups = true, append(groups, []engine.Stored{{Record: event, Set: union}})
			}
		}
	}
	return groups
}
