package store

import (
	"context"
	"maps"
	"slices"
)

// Survey fills in the entries of reads, and checks that the keys they list exist. Reads of
// the same segment that follow one another get entries of the same instant.
func (s *Store) Survey(ctx context.Context, reads []*Read) error {
	r := s.recollect(ctx)
	if !r.moment.Known() {
		return s.surveyAndKeep(ctx, r, reads)
	}
	var (
		fresh    []*Read
		mixed    []snapshot
		versions = map[string]string{}
	)
	for _, sn := range snapshots(reads) {
		before := len(fresh)
		for _, read := range sn {
			if !s.recall(r, read, versions) {
				fresh = append(fresh, read)
			}
		}
		if n := len(fresh) - before; n > 0 && n < len(sn) {
			mixed = append(mixed, sn)
		}
	}
	if err := s.surveyAndKeep(ctx, r, fresh); err != nil || mixed == nil {
		return err
	}
	// What was recalled is of the same instant as what was read if it still holds afterwards.
	r = s.recollect(ctx)
	fresh = nil
	for _, sn := range mixed {
		if slices.ContainsFunc(sn, func(read *Read) bool { return read.recalled.Tracked() && !r.holds(read.recalled, read.place()) }) {
			for _, read := range sn {
				*read = Read{Segment: read.Segment, Sets: read.Sets, Tally: read.Tally}
			}
			fresh = append(fresh, sn...)
		}
	}
	return s.surveyAndKeep(ctx, r, fresh)
}

func (r *Read) place() place { return place{r.Segment, r.Sets[0].Name} }

// recall fills in a read from the memo, if that has all its entries and its record has not changed since it was planned.
// versions gathers those of the records.
func (s *Store) recall(r recollection, read *Read, versions map[string]string) bool {
	name := read.Sets[0].Name
	version, known := versions[name]
	if !known {
		version = r.versionOf(name)
		versions[name] = version
	}
	item, found := r.find(ofSurvey, read.place())
	if !found || version != read.Sets[0].version || len(item.entries) < len(read.Sets) {
		return false
	}
	entries, now := make([]Entry, len(read.Sets)), s.now()
	for i := range read.Sets {
		if entries[i], found = item.entries[read.Sets[i].Part]; !found || entries[i].Expired(now) {
			return false
		}
	}
	read.Entries, read.recalled = entries, item.read
	return true
}

// surveyAndKeep surveys in Redis, and keeps the entries of the reads in which nothing is amiss.
func (s *Store) surveyAndKeep(ctx context.Context, r recollection, reads []*Read) error {
	if len(reads) == 0 {
		return nil
	}
	reading, err := r.read(func() error { return s.survey(ctx, reads) })
	if err != nil || !reading.Tracked() {
		return err
	}
	for _, read := range reads {
		if read.holds > 0 || read.indexLost || slices.ContainsFunc(read.Entries, func(e Entry) bool { return e.Harm != Unharmed }) {
			continue
		}
		item := memoItem{read: reading, entries: make(map[Part]Entry, len(read.Sets))}
		// The earlier entries hold for as long as nothing has changed since they were read.
		if earlier, found := r.find(ofSurvey, read.place()); found {
			item.read = earlier.read.Through(reading)
			maps.Copy(item.entries, earlier.entries)
		}
		for i, set := range read.Sets {
			item.entries[set.Part] = read.Entries[i]
		}
		item.bytes = entryBytes * len(item.entries)
		r.keep(ofSurvey, read.place(), item)
	}
	return nil
}
