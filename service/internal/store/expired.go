package store

import (
	"context"
	"fmt"
	"slices"

	"rollcall/service/internal/conn"
	"rollcall/service/period"
)

// A day that is written after it has expired may have lost users for good, so it is Incomplete.
// The record keeps how many it had, and an import that brings it back to that many makes it whole.

// fieldHad begins the field of a record that holds a day's lastCount.
const fieldHad = "had:"

// lastCount is how many users a day had when it expired, or 0 if that is not known. created tells which term of the day
// that was.
type lastCount struct{ created, users int64 }

func (c lastCount) String() string {
	if c == (lastCount{}) {
		return ""
	}
	return fmt.Sprintf("%d:%d", c.created, c.users)
}

func parseLastCount(text string) lastCount {
	var fields [2]string
	split(text, fields[:])
	return lastCount{number(fields[0]), number(fields[1])}
}

// uncounted reports whether a day has expired, and its last count has not been kept yet.
func (r *Record) uncounted(day Day, now int64) bool {
	return day.Expired(now) && !day.Has(Deleted) && r.had[day.Day].created != day.Created
}

// CountDays adds up the entries of each day of an event. A day that lacks users in some segment counts as 0.
func (s *Store) CountDays(ctx context.Context, record *Record) (map[period.Day]int64, error) {
	counts, harmed := map[period.Day]int64{}, map[period.Day]bool{}
	err := s.EachIndex(ctx, []*Record{record}, func(listings []Listing) error {
		for _, l := range listings {
			for _, day := range record.Days {
				entry, listed := l.Entries[DayPart(day.Day)]
				if entry.Harm != Unharmed || !listed && lostWithIndex(l.lostAt, day.Term) {
					harmed[day.Day] = true
				}
				if entry.deadline == 0 || entry.deadline > day.Created { // else it is of an earlier term
					counts[day.Day] += int64(entry.Count)
				}
			}
		}
		return nil
	})
	for day := range harmed {
		delete(counts, day)
	}
	return counts, err
}

// keepLastCounts notes the counts of the days that have expired by some time, before their entries go.
func (s *Store) keepLastCounts(ctx context.Context, record *Record, now int64) error {
	if !slices.ContainsFunc(record.Days, func(day Day) bool { return record.uncounted(day, now) }) {
		return nil
	}
	counts, err := s.CountDays(ctx, record)
	if err != nil {
		return err
	}
	var changes []any
	for _, day := range record.Days {
		if !record.uncounted(day, now) {
			continue
		}
		before, last := record.had[day.Day], lastCount{day.Created, counts[day.Day]}
		if day.Has(Incomplete) && before.users > 0 {
			last.users = max(last.users, before.users)
		} else if day.Has(Incomplete|Fragment) || day.Loads != "" {
			last.users = 0
		}
		changes = append(changes, fieldHad+day.Day.String(), before.String(), last.String())
	}
	return s.amendEvenIfFull(ctx, record, changes)
}

// Refilled is called after an import. It takes the mark Incomplete off each day that had expired and now has as many
// users as before.
func (s *Store) Refilled(ctx context.Context, imported *Record) error {
	if !slices.ContainsFunc(imported.Days, func(day Day) bool { return day.Has(Incomplete) }) {
		return nil
	}
	ctx = conn.OnMaster(ctx)
	_, err := s.revise(ctx, imported.Name, func(r *Record) (*Record, error) {
		counts, err := s.CountDays(ctx, r)
		next := *r
		next.Days = slices.Clone(r.Days)
		for i, day := range r.Days {
			had := r.had[day.Day].users
			if imported.Term(day.Day).Created == day.Created && had > 0 && counts[day.Day] >= had {
				next.Days[i].Marks &^= Incomplete
			}
		}
		return &next, err
	})
	return err
}
