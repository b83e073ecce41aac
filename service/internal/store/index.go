package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/redis/go-redis/v9"

	"rollcall/service/period"
)

// Set names one set of users, with the term that the catalog gives it.
type Set struct {
	Name string
	Part Part
	Term Term
	// among is about how many sets share its index, or 0 if that is not known.
	among int
	// These are copied from the record that gave the term, to tell later whether it has changed.
	life    life
	version string
	imports int64
}

func (r *Record) set(part Part, term Term) Set {
	return Set{Name: r.Name, Part: part, Term: term, life: r.life, version: r.version, imports: r.imports}
}

// Day returns a day of an event.
func (r *Record) Day(day period.Day) Set {
	set := r.set(DayPart(day), r.Term(day))
	if !r.Hourly {
		set.among = len(r.Days)
	}
	return set
}

// Hour returns an hour of an event, which lives as long as its day.
func (r *Record) Hour(hour period.Hour) Set { return r.set(HourPart(hour), r.Term(hour.Day)) }

// Tag returns the set of a tag.
func (r *Record) Tag() Set { return r.set(TagPart, r.Undated) }

// Slice returns one bit of a dimension.
func (r *Record) Slice(bit int) Set { return r.set(SlicePart(bit), r.Undated) }

// Sets lists every set of the name in some days, or the undated ones, in groups
// that change together: a day with its hours, or the slices of a dimension.
func (r *Record) Sets(days period.Range) [][]Set {
	switch r.Kind {
	case Tag:
		return [][]Set{{r.Tag()}}
	case Dimension:
		slices := make([]Set, Slices)
		for bit := range slices {
			slices[bit] = r.Slice(bit)
		}
		return [][]Set{slices}
	}
	var groups [][]Set
	for _, day := range r.Within(days) {
		sets := []Set{r.Day(day.Day)}
		for clock := 0; day.Has(WithHours) && clock < 24; clock++ {
			sets = append(sets, r.Hour(period.Hour{Day: day.Day, Clock: clock}))
		}
		groups = append(groups, sets)
	}
	return groups
}

// termOf returns the term of a part: that of its day, or the name's only one.
func (r *Record) termOf(part Part) Term {
	if r.Kind != Event {
		return r.Undated
	}
	day, _ := part.day()
	return r.Term(day)
}

// Harm is what has happened to a segment behind Rollcall's back.
type Harm uint8

// The harms, from none to the worst.
const (
	Unharmed  Harm = iota
	Overtaken      // being imported or deleted, since the question read the catalog
	Damaged        // written again after a loss, so it lacks earlier members
	Lost           // listed and absent, unreadable, or unknown because its index is
)

// Entry is what a name's index in one segment says of one part. The zero Entry
// is a part with no members there.
type Entry struct {
	Count int
	// Bytes is the length of the stored string.
	Bytes int
	// Stamp changes whenever the members do. It is random, not a counter, so that
	// a restore or a failover cannot bring an old one back with other members.
	Stamp string
	Harm  Harm

	written  int64 // the last live write, in Unix seconds; 0 once packed
	deadline int64
}

// fieldIndexLost is in every index: 0, or when a write found that the index had vanished.
const fieldIndexLost = "lost"

// isPart tells the entries of an index from its other fields.
func isPart(field string) bool { return field != fieldIndexLost && field != fieldLife }

// lostWithIndex reports whether a term may have had an entry that vanished with its index, given the index's fieldIndexLost.
func lostWithIndex(lostAt string, term Term) bool {
	return lostAt == "" || lostAt != "0" && term.Created <= number(lostAt)
}

// String is the entry as stored. The live script reads and writes it too.
func (e Entry) String() string {
	damaged := 0
	if e.Harm >= Damaged {
		damaged = 1
	}
	return fmt.Sprintf("%d:%d:%d:%d:%s:%d", e.Count, e.Bytes, e.written, e.deadline, e.Stamp, damaged)
}

func parseEntry(text string) Entry {
	var fields [6]string
	split(text, fields[:])
	entry := Entry{
		Count:    int(number(fields[0])),
		Bytes:    int(number(fields[1])),
		written:  number(fields[2]),
		deadline: number(fields[3]),
		Stamp:    fields[4],
	}
	if fields[5] == "1" {
		entry.Harm = Damaged
	}
	return entry
}

// Live reports whether the set has been written live since it was last packed.
func (e Entry) Live() bool { return e.written != 0 }

// Expired reports whether the deadline of the entry has passed.
func (e Entry) Expired(now int64) bool { return Term{Deadline: e.deadline}.Expired(now) }

// early reports whether the entry expires before its term does. A write that races with a change to a longer keep leaves
// it so, until Trim mends it.
func (e Entry) early(term Term) bool {
	return term.Has(Written) && e.deadline > term.Created && (term.Deadline == 0 || e.deadline < term.Deadline)
}

func newStamp() string { return strconv.FormatUint(rand.Uint64(), 36) }

// indexRead is the entries of some sets of one name, picked by Redis or from the whole index.
type indexRead struct {
	sets   []Set
	picked *redis.SliceCmd
	whole  *redis.MapStringStringCmd
	// given takes the place of picked where a script has read the fields.
	given []string
}

// A small hash is a list, which HMGET searches anew for each field: for 365 days
// it takes 25 times as long as HGETALL. These bound the reads that take the whole index.
const (
	manyFields  = 64
	smallFields = 512 // Redis's default hash-max-listpack-entries
)

func (s *Store) readIndex(ctx context.Context, p redis.Pipeliner, segment Segment, sets []Set) indexRead {
	if len(sets) >= manyFields && sets[0].among != 0 && sets[0].among <= smallFields {
		return indexRead{sets: sets, whole: p.HGetAll(ctx, s.indexKey(segment, sets[0].Name))}
	}
	args := make([]any, 0, len(sets)+3)
	args = append(args, "hmget", s.indexKey(segment, sets[0].Name), fieldIndexLost)
	for _, set := range sets {
		args = append(args, string(set.Part))
	}
	cmd := redis.NewSliceCmd(ctx, args...)
	_ = p.Process(ctx, cmd) // only queues it
	return indexRead{sets: sets, picked: cmd}
}

// stored returns the i-th entry as Redis holds it, or "".
func (r indexRead) stored(i int) string {
	return r.field(i+1, string(r.sets[i].Part))
}

func (r indexRead) field(at int, name string) string {
	switch {
	case r.whole != nil:
		return r.whole.Val()[name]
	case r.given != nil:
		return r.given[at]
	}
	text, _ := r.picked.Val()[at].(string)
	return text
}

// entry returns the i-th entry, allowing for its expiry and for the loss of the index.
func (r indexRead) entry(i int, now int64) Entry {
	if text := r.stored(i); text != "" {
		switch entry := parseEntry(text); {
		case !entry.Expired(now):
			return entry
		case entry.early(r.sets[i].Term):
			return Entry{Harm: Lost}
		}
		return Entry{}
	}
	if lostWithIndex(r.field(0, fieldIndexLost), r.sets[i].Term) {
		return Entry{Harm: Lost}
	}
	return Entry{}
}
