package store

import (
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// From format 2, upkeep stores the union of each month's days of an event, and that of all its earlier months. A union's
// stamp is a digest of its days' stamps. It stands in for exactly the days that give that digest now, so one that is
// stale, lost or not built yet is passed over, and no write has to think of it.

// MinUnion is the fewest days for which a union is stored, or looked for.
const MinUnion = 4

// historyPart is the union of all the months before that of LastUnited.
var historyPart = Part(keyspace.HistoryUnion.Part(""))

func monthPart(day period.Day) Part {
	return Part(keyspace.MonthUnion.Part(day.String()[:len("2006-01")]))
}

// IsUnion reports whether the part is a stored union, whose loss harms no answer.
func (p Part) IsUnion() bool { return p == historyPart || keyspace.MonthUnion.HasPart(string(p)) }

// LastUnited is the last day that unions take in. Yesterday still gets late writes, and questions about it look back on the rest.
func LastUnited(today period.Day) period.Day { return today - 2 }

// LastBefore returns the last day before another that the store still has, or nil.
func (r *Record) LastBefore(day period.Day, now int64) *period.Day {
	for _, earlier := range slices.Backward(r.Within(period.Range{From: period.Calendar().From, To: day - 1})) {
		if earlier.Has(Written) && !earlier.Expired(now) {
			return new(earlier.Day)
		}
	}
	return nil
}

// UnionsFrom returns the unions that may begin with a day, the longest first. earlier is LastBefore that day.
func (r *Record) UnionsFrom(day period.Day, earlier *period.Day) []Set {
	switch {
	case earlier == nil:
		return []Set{r.set(historyPart, Term{}), r.set(monthPart(day), Term{})}
	case *earlier <= day-period.Day(day.UTC().Day()):
		return []Set{r.set(monthPart(day), Term{})}
	}
	return nil
}

// unions lists every union that may have users of some days of an event.
func (r *Record) unions(wanted func(Day) bool) (sets []Set) {
	for _, day := range r.Days {
		if wanted(day) {
			sets = append(sets, r.set(monthPart(day.Day), Term{}))
		}
	}
	if sets == nil {
		return nil
	}
	return append(slices.CompactFunc(sets, func(a, b Set) bool { return a.Part == b.Part }), r.set(historyPart, Term{}))
}

// unionDigest adds up the days of a union. It is part of the format.
type unionDigest uint64

func (d unionDigest) plus(part Part, entry Entry) unionDigest {
	if entry.Count == 0 {
		return d
	}
	var buffer [96]byte
	return d + unionDigest(xxhash.Sum64(append(append(buffer[:0], part...), entry.Stamp...)))
}

func (d unionDigest) String() string { return strconv.FormatUint(uint64(d), 36) }

// StandsFor returns how many of some days, from the first on, a union is the union of. It is 0 if the union cannot be used.
// The union and the days are given by their places in the surveyed read.
func (r *Read) StandsFor(union int32, days []int32) int {
	stamp, err := strconv.ParseUint(r.Entries[union].Stamp, 36, 64)
	if err != nil || r.Entries[union].Count == 0 {
		return 0
	}
	var digest unionDigest
	for i, day := range days {
		if digest = digest.plus(r.Sets[day].Part, r.Entries[day]); digest == unionDigest(stamp) {
			return i + 1
		}
	}
	return 0
}
