package source

import (
	"errors"
	"math"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// coverage is which days a family has keys for. From it follows whether a day
// without a key had no users or has expired.
type coverage struct {
	shape          layout
	keys, bytes    int64
	days           map[period.Day]*dayKeys
	oldest, newest period.Day
	expires        bool
	// soonest is the least time that a key has left, or 0.
	soonest time.Duration
	// The numbers that the keys have for <segment> lie between these.
	lowestSegment, highestSegment int64
	eviction
}

type dayKeys struct {
	keys    int
	soonest time.Duration
	// midnight says that a family with a key per hour has the day's first.
	midnight bool
}

func newCoverage(shape layout) *coverage {
	return &coverage{
		shape: shape, days: map[period.Day]*dayKeys{}, expires: shape.Expires,
		oldest: period.Calendar().To, newest: period.Calendar().From, lowestSegment: math.MaxInt64,
	}
}

func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

func (c *coverage) cover(p piece) {
	c.keys, c.bytes = c.keys+1, c.bytes+p.length
	c.expires, c.soonest = c.expires || p.ttl > 0, sooner(c.soonest, p.ttl)
	c.lowestSegment, c.highestSegment = min(c.lowestSegment, p.Segment), max(c.highestSegment, p.Segment)
	if c.shape.Kind != store.Event {
		return
	}
	days := c.shape.days(p.Place)
	c.oldest, c.newest = min(c.oldest, days.From), max(c.newest, days.To)
	d := c.days[days.From]
	if d == nil {
		d = new(dayKeys) // the days of a key per user have the same keys, so they share it
		for day := days.From; day <= days.To; day++ {
			c.days[day] = d
		}
	}
	d.keys, d.soonest, d.midnight = d.keys+1, sooner(d.soonest, p.ttl), d.midnight || p.Clock == 0
}

// standings judges each day from the oldest key's until today. A day that it leaves out is store.Keyless.
func (c *coverage) standings(today period.Day, keyToday bool) map[period.Day]store.Standing {
	newest := c.newest
	if keyToday {
		newest = max(newest, today)
	}
	standings := map[period.Day]store.Standing{today: store.Whole}
	if c.oldest == today && c.ragged(today) {
		standings[today] = store.Doubtful
	}
	gap := false
	for day := today - 1; day >= c.oldest; day-- {
		switch {
		case c.days[day] == nil && !c.expires && c.policy == "" && day < newest:
			standings[day] = store.Whole
		case c.days[day] == nil:
			gap = true
		case c.expires && (gap || c.ragged(day)):
			standings[day] = store.Doubtful
		default:
			standings[day] = store.Whole
		}
	}
	return standings
}

// ragged reports whether a day is the oldest of a family with many keys a day, which
// expire one by one, and whether some of them look gone.
func (c *coverage) ragged(day period.Day) bool {
	span := c.shape.days(Place{Hour: period.Hour{Day: c.oldest}})
	if !span.Contains(day) {
		return false
	}
	first, next := c.days[day], c.days[span.To+1]
	going := first.soonest != 0 && first.soonest < time.Duration(span.Len())*24*time.Hour
	if c.shape.form.Hourly() {
		return going && !first.midnight
	}
	return going && next != nil && first.keys < next.keys
}

// inspect lowers the standing of a run for keys that cannot be read as they are, and says why.
// Ids past the numeric ones count only where they can be given offsets, which is in an archive.
func (r run) inspect(standing store.Standing, archiving bool) (store.Standing, message.Message) {
	note, refused := message.Message{}, 0
	for _, p := range r {
		switch {
		case conn.WrongType(p.refusal):
			note, refused = message.New("The key %s is not a string, so it cannot be read as a bitmap.", Spell(p.key)), refused+1
		case conn.LongBitmap(p.refusal):
			note, refused = message.New("Kvrocks does not send the key %s, which is longer than its max-bitmap-to-string-mb; raise that setting.", Spell(p.key)), refused+1
		case errors.Is(p.refusal, errStray):
			note, refused = message.New("The key %s has a number that no segment or shard has; attach it again with the right mapping.", Spell(p.key)), refused+1
		case p.refusal != nil:
			note, refused = message.New("The source's user may not read the key %s.", Spell(p.key)), refused+1
		case p.overlong():
			note = message.New("The key %s has bits past the %d of a segment; attach it again with the right segment size.", Spell(p.key), p.size)
		case p.end() > numericIDs && !archiving:
			note = message.New("The key %s holds ids past %d, which only an event's archive can take in.", Spell(p.key), numericIDs-1)
		}
	}
	switch {
	case len(r) == 0 && standing == store.Whole:
		return store.Vacant, message.Message{}
	case note.IsZero():
		return standing, note
	case refused == len(r):
		return store.Unreadable, note
	}
	return store.Lacking, note
}
