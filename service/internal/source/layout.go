package source

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
)

// numericIDs is how many ids are their own offset. It is also the most bits in a Redis string.
const numericIDs = int64(store.FirstTextOffset)

// layout is an attachment with its pattern read.
type layout struct {
	store.Attachment
	form Pattern
}

func layoutOf(a store.Attachment) (layout, error) {
	form, err := Parse(a.Pattern)
	return layout{a, form}, err
}

// size is the number of ids that one key can hold.
func (l layout) size() int64 { return cmp.Or(l.SegmentSize, numericIDs) }

// holds reports whether a segment's ids fit in 63 bits, with room for those that are looked for after it.
func (l layout) holds(segment int64) bool { return segment < (math.MaxInt64-8*numericIDs)/l.size() }

// piece is one key, as it was measured.
type piece struct {
	Place
	key    string
	length int64
	// ttl is 0 for a key that does not expire.
	ttl time.Duration
	// refusal is why the key cannot be read.
	refusal error
	// first and size are the run of ids that it can hold.
	first, size int64
}

func (l layout) piece(at Place) piece {
	return piece{Place: at, key: l.form.Key(at), first: at.Segment * l.size(), size: l.size()}
}

// end is the id after the last that the key may have now.
func (p piece) end() int64 { return p.first + min(p.size, 8*p.length) }

// overlong allows a byte more than a segment needs, for a key allocated by setting the bit after its last.
func (p piece) overlong() bool { return p.length > p.size/8+1 }

// keysPerAsk bounds one pipeline of small commands.
const keysPerAsk = 1000

// measure returns those of some keys that exist.
func (s *Source) measure(ctx context.Context, candidates []piece) ([]piece, error) {
	var found []piece
	for batch := range slices.Chunk(candidates, keysPerAsk) {
		lengths, lives := make([]*redis.IntCmd, len(batch)), make([]*redis.DurationCmd, len(batch))
		err := s.ask(ctx, 0, func(r conn.Reads) {
			for i, p := range batch {
				lengths[i], lives[i] = r.StrLen(ctx, p.key), r.PTTL(ctx, p.key)
			}
		})
		if err != nil {
			return nil, err
		}
		for i, p := range batch {
			p.length, p.refusal, p.ttl = lengths[i].Val(), lengths[i].Err(), max(0, lives[i].Val())
			if p.length > 0 || p.refusal != nil {
				found = append(found, p)
			}
		}
	}
	return found, nil
}

// run is keys of one size, in the order of their first ids. Its users are those of any of them.
type run []piece

func newRun(pieces []piece) run {
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.key, b.key)) })
	return slices.CompactFunc(pieces, func(a, b piece) bool { return a.key == b.key }) // a scan may repeat a key
}

// span is the ids of a key from one up to another.
type span struct {
	*piece
	from, to int64
}

// bytes is the first and last byte of the span in its key.
func (s span) bytes() (start, end int64) { return (s.from - s.first) / 8, (s.to - s.first - 1) / 8 }

// expected is how many of those bytes the key had.
func (s span) expected() int {
	start, end := s.bytes()
	return int(min(end+1, s.length) - start)
}

// spans appends the parts of the run's keys that hold the ids from one up to another.
func (r run) spans(spans []span, from, to int64) []span {
	at, _ := slices.BinarySearchFunc(r, from, func(p piece, from int64) int { return cmp.Compare(p.first+p.size-1, from) })
	for ; at < len(r) && r[at].first < to; at++ {
		if p := &r[at]; p.end() > max(from, p.first) {
			spans = append(spans, span{p, max(from, p.first), min(to, p.first+p.size)})
		}
	}
	return spans
}

// segments appends Rollcall's segments that the run's numeric ids lie in.
func (r run) segments(segments []store.Segment) []store.Segment {
	for _, p := range r {
		for n := p.first / bitmap.Size; n*bitmap.Size < min(p.end(), numericIDs); n++ {
			if len(segments) == 0 || segments[len(segments)-1] != store.Segment(n) {
				segments = append(segments, store.Segment(n))
			}
		}
	}
	return segments
}

func distinct(segments []store.Segment) []store.Segment {
	slices.Sort(segments)
	return slices.Compact(segments)
}
