package source

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Original is one day of one attached event, to be archived.
type Original struct {
	Name   string
	Day    period.Day
	Hourly bool
	// Whole says that the day is over and its keys have all its users.
	Whole bool
	// Steady says that no key expires soon, so a change that their Signature does not show can still be read later.
	Steady bool

	run run
}

// Empty reports whether the day has no keys.
func (o Original) Empty() bool { return len(o.run) == 0 }

// Originals is what an attachment has to archive.
type Originals struct {
	Days []Original
	// Left is the least time that a key has left, or 0.
	Left time.Duration
	// Notes says what is wrong with the keys.
	Notes []message.Message
}

// Originals lists the days of an attachment afresh. The names that were archived before
// get days too: one of a family that has no key on a day when others do had no users.
func (s *Source) Originals(ctx context.Context, a store.Attachment, archived []string, now time.Time) (Originals, error) {
	shape, err := layoutOf(a, period.DayOf(now))
	if err != nil {
		return Originals{}, err
	}
	l, err := s.list(ctx, shape, now)
	if err != nil {
		return Originals{}, err
	}
	for _, name := range archived {
		if text := l.memberOf(name); a.Claims(name) && l.members[text] == nil {
			l.members[text] = new(member)
		}
	}
	originals, standings := Originals{Left: l.soonest}, l.standings(l.today, false)
	days := slices.Sorted(maps.Keys(standings))
	for _, text := range slices.Sorted(maps.Keys(l.members)) {
		for _, day := range days {
			keys := l.members[text].days[day]
			standing, note := keys.inspect(l.allowForEviction(standings[day], keys, day, l.today, now.Hour()), true)
			if originals.Notes = appendNote(originals.Notes, note); standing.Read() && (day < l.today || len(keys) > 0) {
				originals.Days = append(originals.Days, Original{
					Name: l.nameOf(text), Day: day, Hourly: shape.form.Hourly(), run: keys,
					Whole: day < l.today && standing <= store.Vacant, Steady: !slices.ContainsFunc(keys, piece.expiresSoon),
				})
			}
		}
	}
	return originals, nil
}

func (p piece) expiresSoon() bool { return p.ttl > 0 && p.ttl <= time.Hour }

// bytesPerCount keeps one BITCOUNT to about a millisecond.
const bytesPerCount = 2 << 20

// Signature counts the bits of a day's keys without reading them.
func (s *Source) Signature(ctx context.Context, o Original) (int64, error) {
	var total int64
	for batch := range slices.Chunk(o.run, keysPerAsk) {
		for start := int64(0); slices.ContainsFunc(batch, func(p piece) bool { return p.length > start }); start += bytesPerCount {
			var counts []*redis.IntCmd
			err := s.ask(ctx, 0, func(r conn.Reads) {
				for _, p := range batch {
					counts = append(counts, r.BitCount(ctx, p.key, &redis.BitCount{Start: start, End: start + bytesPerCount - 1}))
				}
			})
			if err != nil {
				return 0, err
			}
			for _, count := range counts {
				total += count.Val()
			}
		}
	}
	return total, nil
}

// Read gives the users of a day's keys, each key's by its hour: numeric ids a segment at
// a time, and larger ones singly. It reports whether the keys were still there to be read.
func (s *Source) Read(ctx context.Context, o Original,
	members func(clock int, segment store.Segment, members bitmap.Set), user func(clock int, id string) error,
) (intact bool, err error) {
	var spans []span
	for i := range o.run {
		p := &o.run[i]
		for from := p.first; from < p.end(); {
			to := min((from/bitmap.Size+1)*bitmap.Size, p.limit())
			if from < numericIDs {
				to = min(to, numericIDs)
			}
			spans, from = append(spans, span{p, from, to}), p.first+p.offset(to)*p.stride
		}
	}
	intact = true
	var failure error
	err = s.fetch(ctx, spans, func(i int, data []byte) {
		each := spans[i]
		if intact = intact && len(data) >= each.expected(); each.from < numericIDs {
			members(each.Clock, store.Segment(each.from/bitmap.Size), each.members(data))
			return
		}
		for id := range each.ids(data) {
			if failure == nil {
				failure = user(each.Clock, strconv.FormatInt(id, 10))
			}
		}
	})
	if err == nil {
		err = failure
	}
	return intact, err
}
