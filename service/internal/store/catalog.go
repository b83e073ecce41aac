package store

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/period"
)

// Kind says what a name stands for.
type Kind string

// The kinds of name.
const (
	Event     Kind = "event"
	Tag       Kind = "tag"
	Dimension Kind = "dimension"
	Audience  Kind = "audience"
	Formula   Kind = "formula"
)

// All is the name of the tag that holds every user ever written.
const All = "all"

// SendingPrefix begins the name of a tag in which an audience waits to be sent. Such a tag is in no list of names and no family.
const SendingPrefix = "rollcall:sending:"

// keepsMerged reports whether an anonymous user stays in the name's sets after their merge. An audience is sent in batches by
// offsets, so a user who moved in it could be passed over.
func (r *Record) keepsMerged() bool { return strings.HasPrefix(r.Name, SendingPrefix) }

// DefaultKeep is how long a day of an event is kept unless that is set.
const DefaultKeep = 400 * 24 * time.Hour

// Forever is the Keep of an event whose days never expire.
const Forever time.Duration = -time.Second

// Record is what the catalog says of a name: its settings, and what should exist.
type Record struct {
	Name        string
	Kind        Kind
	Description string
	// Query is what an audience or a formula stands for.
	Query  string
	Keep   time.Duration
	Hourly bool
	// Keeps is what an event keeps of each occurrence.
	Keeps Keeps
	// Through is the last day that its imported files cover. It is nil once the event has had a live write.
	Through *period.Day
	// Values counts the values of a dimension.
	Values int
	// LostAt is when the record was found to have vanished, in Unix seconds, or 0.
	// Nothing is known of what was written before.
	LostAt int64
	// Deleting says that a deletion has begun and not ended.
	Deleting bool
	// Days is every day of an event ever written, expired ones too, oldest first.
	Days []Day
	// Undated is the one term of a tag or a dimension.
	Undated  Term
	Segments []Segment
	// Attached describes the application's keys behind an attached name. It is set only for the length of a question.
	Attached *Attached
	// Outside marks the record Attached.Keys, whose sets are read from the source and not from the store.
	Outside bool

	life life
	// version changes with the name's days, segments, values and terms.
	version string
	// imports counts the imports that have begun, and imported is the days that the last one covers.
	imports  int64
	imported period.Range
	// had has the number of users that each expired day had.
	had map[period.Day]lastCount
}

// Day is a day of an event.
type Day struct {
	Day period.Day
	Term
	// Standing says what the application's own keys hold of this day. Only an attached event has such keys, and its Term
	// then describes the day's archived copy. For any other event Standing is NotRead.
	Standing Standing

	// part is the record's own field for the day, which is spelled as its part is. It is empty for a day that the record lacks.
	part Part
}

// Held reports whether the store or the application's keys have any users of the day.
func (d Day) Held(now int64) bool {
	return d.Has(Written) && !d.Expired(now) || d.Standing.Read() && d.Standing != Vacant
}

// Term says when a day, a tag or a dimension was first written, when it expires, and how whole it is. Its times are Unix
// seconds. The zero Term stands for something that was never written.
type Term struct {
	Created  int64
	Deadline int64 // 0 for none
	Marks    Marks
	// Loads lists the bulk writes that have begun and not ended, with spaces between them.
	Loads string
	// Coverage is zero for a day without totals.
	Coverage Coverage
}

// Marks is what else is known of a Term.
type Marks uint8

// The marks. Their values are part of the format.
const (
	Written      Marks = 1
	WithHours    Marks = 2  // some of the day's writes went to its hours too
	WithoutHours Marks = 4  // some did not
	Incomplete   Marks = 8  // written again after earlier writes had expired or been lost
	Deleted      Marks = 16 // ended on request, so that writing it again starts afresh
	Fragment     Marks = 32 // begun by archiving, from keys that were unfinished or not all there
	Sealed       Marks = 64 // archived whole
)

// Has reports whether the term has the mark.
func (t Term) Has(mark Marks) bool { return t.Marks&mark != 0 }

// Expired reports whether the deadline has passed.
func (t Term) Expired(now int64) bool { return t.Deadline != 0 && t.Deadline <= now || t.Has(Deleted) }

func (t Term) String() string {
	text := fmt.Sprintf("%d:%d:%d:%s", t.Created, t.Deadline, t.Marks, t.Loads)
	if t.Coverage.Some != 0 {
		text += fmt.Sprintf(":%d:%d", t.Coverage.Some, t.Coverage.Every)
	}
	return text
}

func parseTerm(text string) Term {
	var fields [6]string
	split(text, fields[:])
	return Term{
		Created: number(fields[0]), Deadline: number(fields[1]), Marks: Marks(number(fields[2])), Loads: fields[3],
		Coverage: Coverage{Kept(number(fields[4])), Kept(number(fields[5]))},
	}
}

// Within returns the written days that lie in a range.
func (r *Record) Within(days period.Range) []Day {
	find := func(day period.Day) int {
		return sort.Search(len(r.Days), func(i int) bool { return r.Days[i].Day >= day }) // by index, since a Day is large to copy
	}
	from := find(days.From)
	return r.Days[from:max(from, find(days.To+1))]
}

// Term returns the term of a day, which is zero if the day was never written.
func (r *Record) Term(day period.Day) Term {
	if found := r.Within(period.Daily.Of(day)); len(found) > 0 {
		return found[0].Term
	}
	return Term{}
}

// FirstKept returns the oldest day that has not expired, if there is one.
func (r *Record) FirstKept(now int64) (period.Day, bool) {
	for _, day := range r.Days {
		if day.Held(now) {
			return day.Day, true
		}
	}
	return 0, false
}

// LostOn is the day of LostAt.
func (r *Record) LostOn(zone *time.Location) period.Day {
	return period.DayOf(time.Unix(r.LostAt, 0).In(zone))
}

// HasSegment reports whether anything of the name was ever written in a segment.
func (r *Record) HasSegment(segment Segment) bool {
	_, found := slices.BinarySearch(r.Segments, segment)
	return found
}

// The fields of a record's hash.
const (
	fieldKind        = "kind"
	fieldDescription = "description"
	fieldQuery       = "query"
	fieldKeep        = "keep"
	fieldHourly      = "hourly"
	fieldLive        = "live"
	fieldThrough     = "through"
	fieldValues      = "values"
	fieldLost        = "lost"
	fieldDeleting    = "deleting"
	fieldUndated     = "term"
	fieldDay         = "day:"
	fieldSegment     = "segment:"
)

// hash is a record's fields as Redis holds them.
type hash map[string]string

// record decodes a hash. listed is the kind that the list of names gives. It
// returns nil for a name that neither knows.
func (h hash) record(name string, listed Kind, now int64) *Record {
	r := &Record{
		Name:        name,
		Kind:        cmp.Or(Kind(h[fieldKind]), listed),
		Description: h[fieldDescription],
		Query:       h[fieldQuery],
		Keep:        cmp.Or(time.Duration(number(h[fieldKeep]))*time.Second, DefaultKeep),
		Hourly:      h[fieldHourly] == "1",
		Values:      int(number(h[fieldValues])),
		LostAt:      number(h[fieldLost]),
		Deleting:    h[fieldDeleting] != "",
		Undated:     parseTerm(h[fieldUndated]),
		life:        life(h[fieldLife]),
		version:     versionOf(h[fieldLife], h[fieldVersion]),
	}
	if r.Kind == "" {
		return nil
	}
	if h[fieldKind] == "" {
		r.LostAt = now
	}
	if h[fieldThrough] != "" && h[fieldLive] == "" {
		through, _ := period.ParseDay(h[fieldThrough])
		r.Through = &through
	}
	if h[fieldImports] != "" {
		from, to, _ := strings.Cut(h[fieldImported], ":")
		r.imports, r.imported = number(h[fieldImports]), period.Range{From: period.Day(number(from)), To: period.Day(number(to))}
	}
	if r.Kind == Event {
		r.Days, r.Keeps = make([]Day, 0, len(h)), h.keeps()
	}
	for field, value := range h {
		if text, ok := strings.CutPrefix(field, fieldSegment); ok {
			r.Segments = append(r.Segments, Segment(number(text)))
		} else if text, ok := strings.CutPrefix(field, fieldDay); ok {
			r.Days = append(r.Days, Day{Day: storedDay(text), Term: parseTerm(value), part: Part(field)})
		} else if text, ok := strings.CutPrefix(field, fieldHad); ok {
			if r.had == nil {
				r.had = map[period.Day]lastCount{}
			}
			r.had[storedDay(text)] = parseLastCount(value)
		}
	}
	slices.Sort(r.Segments)
	slices.SortFunc(r.Days, func(a, b Day) int { return cmp.Compare(a.Day, b.Day) })
	return r
}

// texts gives the reply of HMGET or MGET, with "" for what is absent.
func texts(read *redis.SliceCmd) []string {
	values := make([]string, len(read.Val()))
	for i, value := range read.Val() {
		values[i], _ = value.(string)
	}
	return values
}

// number reads a number that the store wrote; an absent one is 0.
func number(text string) int64 {
	if text == "" {
		return 0
	}
	n, _ := strconv.Atoi(text) // which is quicker than ParseInt; an int has 64 bits on every platform that is built
	return int64(n)
}

// split cuts text at colons into fields, without allocating.
func split(text string, fields []string) {
	for i := range fields {
		fields[i], text, _ = strings.Cut(text, ":")
	}
}
