package source

import (
	"context"
	"slices"
	"strings"
	"unsafe"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// bytesPerAsk is about how much one pipeline reads.
const bytesPerAsk = 2 << 20

// locate returns the place of a set's keys, but for their segment, and whether it is one hour of a day.
func (k *keyed) locate(part store.Part) (at Place, m *member, oneHour bool) {
	kind, which, _ := strings.Cut(string(part), ":")
	m = k.member
	switch kind {
	case "value":
		if m = k.listing.members[which]; m == nil {
			m = &member{raw: which}
		}
	case "hour":
		at.Hour, oneHour = period.ParseHour(which)
	case "day":
		at.Day, _ = period.ParseDay(which)
	}
	at.Text = m.raw
	return at, m, oneHour
}

// spans returns where the users of a set lie, among the ids from one up to another,
// and whether they may have changed since the listing.
func (k *keyed) spans(part store.Part, from, to int64) (spans []span, fresh bool) {
	if k.parts != nil {
		for _, each := range k.parts[part] {
			found, _ := each.of.spans(each.part, from, to)
			spans = append(spans, found...)
		}
		return spans, part == todayPart
	}
	at, m, oneHour := k.locate(part)
	r := m.days[at.Day]
	if fresh = k.record.Kind == store.Event && at.Day == k.listing.today; fresh {
		r = k.today
	}
	return slices.DeleteFunc(r.spans(nil, from, to), func(s span) bool { return oneHour && s.Clock != at.Clock }), fresh
}

func bounds(segment store.Segment) (from, to int64) {
	return int64(segment.Offset(0)), min(int64((segment + 1).Offset(0)), numericIDs)
}

// lose marks a set whose key has gone or shrunk since it was listed, and has the next question list again.
func (v *View) lose(k *keyed, entry *store.Entry) {
	*entry = store.Entry{Harm: store.Lost}
	if k.listing != nil {
		v.source.forget(k.listing)
	} else {
		v.source.Refresh()
	}
}

// Fetch fills in the members of surveyed reads.
func (v *View) Fetch(ctx context.Context, reads []*store.Read) error {
	var (
		spans []span
		into  []*assembly
	)
	sets := make([][]assembly, len(reads))
	for i, read := range reads {
		sets[i] = make([]assembly, len(read.Sets))
		from, to := bounds(read.Segment)
		for j, set := range read.Sets {
			found, _ := v.names[set.Name].spans(set.Part, from, to)
			sets[i][j].first = from
			spans, into = append(spans, found...), append(into, slices.Repeat([]*assembly{&sets[i][j]}, len(found))...)
		}
	}
	if err := v.source.fetch(ctx, spans, func(i int, data []byte) { into[i].add(spans[i], data) }); err != nil {
		return err
	}
	for i, read := range reads {
		read.Members = make([]bitmap.Set, len(read.Sets))
		for j, set := range sets[i] {
			if set.short {
				v.lose(v.names[read.Sets[j].Name], &read.Entries[j])
			} else {
				read.Members[j] = bitmap.FromPlain(set.plain)
			}
		}
	}
	return nil
}

// fetch gives take the bytes of each span, which are its to keep.
func (s *Source) fetch(ctx context.Context, spans []span, take func(i int, data []byte)) error {
	for from := 0; from < len(spans); {
		to, bytes := from, 0
		for ; to < len(spans) && to-from < keysPerAsk && bytes < bytesPerAsk; to++ {
			bytes += spans[to].expected()
		}
		replies := make([]*redis.StringCmd, to-from)
		err := s.ask(ctx, bytes, func(r conn.Reads) {
			for i, each := range spans[from:to] {
				start, end := each.bytes()
				replies[i] = r.GetRange(ctx, each.key, start, end)
			}
		})
		if err != nil {
			return err
		}
		for i, reply := range replies {
			take(from+i, unsafe.Slice(unsafe.StringData(reply.Val()), len(reply.Val())))
		}
		from = to
	}
	return nil
}
