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
	"rollcall/service/period"
)

// Original is one day of one attached event, to be archived.
type Original struct {
	Name   string
	Day    period.Day
	Hourly bool
	// Whole says that the day is over and its keys have all its users.
	Whole bool
	// Steady says that the keys never expire, so they are unchanged if their Signature is.
	Steady bool

	run run
}

// Empty reports whether the day has no keys.
func (o Original) Empty() bool { return len(o.run) == 0 }

// Originals lists the days of an attachment afresh. It also returns the least time that a key has left, or 0.
func (s *Source) Originals(ctx context.Context, a store.Attachment, now time.Time) ([]Original, time.Duration, error) {
	shape, err := layoutOf(a)
	if err != nil {
		return nil, 0, err
	}
	l, err := s.list(ctx, shape, now, shape.form.open())
	if err != nil {
		return nil, 0, err
	}
	var originals []Original
	standings := l.standings(l.today, false)
	for _, text := range slices.Sorted(maps.Keys(l.members)) {
		for _, day := range slices.Sorted(maps.Keys(standings)) {
			keys := l.members[text].days[day]
			if standing, _ := keys.inspect(standings[day], true); standing.Read() && (day < l.today || len(keys) > 0) {
				originals = append(originals, Original{
					Name: l.nameOf(text), Day: day, Hourly: shape.form.Hourly(), run: keys,
					Whole: day < l.today && standing <= store.Vacant, Steady: !l.expires,
				})
			}
		}
	}
	return originals, l.soonest, nil
}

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
		for from := p.first; from < p.end(); from = spans[len(spans)-1].to {
			to := min((from/bitmap.Size+1)*bitmap.Size, p.first+p.size)
			if from < numericIDs {
				to = min(to, numericIDs)
			}
			spans = append(spans, span{p, from, to})
		}
	}
	intact = true
	var failure error
	err = s.fetch(ctx, spans, func(i int, data []byte) {
		each := spans[i]
		part := assembly{first: each.from - each.from%bitmap.Size}
		part.add(each, data)
		if intact = intact && !part.short; each.from < numericIDs {
			members(each.Clock, store.Segment(each.from/bitmap.Size), bitmap.FromPlain(part.plain))
			return
		}
		for bit := range setBits(part.plain) {
			if failure == nil {
				failure = user(each.Clock, strconv.FormatInt(part.first+bit, 10))
			}
		}
	})
	if err == nil {
		err = failure
	}
	return intact, err
}

// Transpose reads keys that are laid out per user, and calls visit with each user and
// day up to today. It returns the days that it learnt of, and the least time that a key has left.
func (s *Source) Transpose(ctx context.Context, a store.Attachment, now time.Time,
	visit func(user string, day period.Day) error,
) ([]Original, time.Duration, error) {
	shape, err := layoutOf(a)
	if err != nil {
		return nil, 0, err
	}
	covered, today, lacking := newCoverage(shape), period.DayOf(now), map[period.Day]bool{}
	err = s.eachPiece(ctx, shape, func(pieces []piece) error {
		var spans []span
		for i, p := range pieces {
			if covered.cover(p); p.refusal != nil {
				lacking[p.Day] = true
			} else {
				spans = append(spans, span{&pieces[i], 0, int64(a.FirstDayBit + shape.form.days(p.Place).Len())})
			}
		}
		var failure error
		err := s.fetch(ctx, spans, func(i int, data []byte) {
			each := spans[i]
			lacking[each.Day] = lacking[each.Day] || len(data) < each.expected()
			for bit := range setBits(data) {
				if day := each.Day + period.Day(int(bit)-a.FirstDayBit); failure == nil && each.Day <= day && day <= today && bit < each.to {
					failure = visit(each.Text, day)
				}
			}
		})
		if err == nil {
			err = failure
		}
		return err
	})
	var originals []Original
	for day, standing := range covered.standings(today, false) {
		if day < today || covered.days[today] != nil {
			whole := day < today && standing == store.Whole && !lacking[shape.form.start(day)]
			originals = append(originals, Original{Name: a.Name, Day: day, Whole: whole})
		}
	}
	return originals, covered.soonest, err
}

// start is the first day of the key per user that has a day.
func (p Pattern) start(of period.Day) period.Day {
	at, _ := p.Match(p.Key(Place{Text: "user", Hour: period.Hour{Day: of}}))
	return at.Day
}
