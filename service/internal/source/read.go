package source

import (
	"context"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/kernel"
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
		for _, r := range k.parts[part] {
			spans = r.spans(spans, from, to)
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

// Countable reports whether the source can count a set without sending it: its keys must not overlap or share a byte with another segment.
func (v *View) Countable(set store.Set) bool {
	k := v.names[set.Name]
	if k.parts != nil {
		return false
	}
	_, _, oneHour := k.locate(set.Part)
	return k.listing.size()%8 == 0 && k.listing.form.Hourly() == oneHour
}

type counted struct {
	segment store.Segment
	set     store.Set
}

// Survey fills in the entries of reads. A count is exact where the read asks for a
// tally; elsewhere it is 1 for a set that may have members.
func (v *View) Survey(ctx context.Context, reads []*store.Read) error {
	type tally struct {
		*keyed
		counted
		entry *store.Entry
		spans []span
	}
	var tallies []tally
	for _, read := range reads {
		read.Entries = make([]store.Entry, len(read.Sets))
		from, to := bounds(read.Segment)
		for i, set := range read.Sets {
			k, entry := v.names[set.Name], &read.Entries[i]
			spans, fresh := k.spans(set.Part, from, to)
			for _, s := range spans {
				entry.Count, entry.Bytes = 1, entry.Bytes+s.expected()
			}
			if !fresh {
				entry.Stamp = k.stamp
			}
			if entry.Count == 0 || read.Tally == nil || !read.Tally[i] {
				continue
			}
			key := counted{read.Segment, store.Set{Name: set.Name, Part: set.Part}}
			if count, known := k.listing.counts.Load(key); known {
				entry.Count = count.(int)
			} else {
				tallies = append(tallies, tally{k, key, entry, spans})
			}
		}
	}
	// Redis counts a few keys at a time, so that its other clients get their turn.
	for batch := range slices.Chunk(tallies, 32) {
		counts, lengths := make([][]*redis.IntCmd, len(batch)), make([][]*redis.IntCmd, len(batch))
		err := v.source.ask(ctx, 0, func(r conn.Reads) {
			for i, t := range batch {
				for _, s := range t.spans {
					start, end := s.bytes()
					counts[i] = append(counts[i], r.BitCount(ctx, s.key, &redis.BitCount{Start: start, End: end}))
					lengths[i] = append(lengths[i], r.StrLen(ctx, s.key))
				}
			}
		})
		if err != nil {
			return err
		}
		for i, t := range batch {
			t.entry.Count = 0
			for j, s := range t.spans {
				if t.entry.Count += int(counts[i][j].Val()); counts[i][j].Err() != nil || lengths[i][j].Val() < s.length {
					v.lose(t.keyed, t.entry)
					break
				}
			}
			if t.entry.Stamp != "" {
				t.listing.counts.Store(t.counted, t.entry.Count)
			}
		}
	}
	return nil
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

// assembly is one segment of a set, put together from spans of keys.
type assembly struct {
	first int64
	plain []byte
	// shared says that plain is a reply's memory, which must not be changed.
	shared, short bool
}

func (a *assembly) add(s span, data []byte) {
	a.short = a.short || len(data) < s.expected()
	aligned := s.first%8 == 0 && s.to%8 == 0
	if a.plain == nil && aligned && s.from == a.first {
		a.plain, a.shared = data, true
		return
	}
	if a.plain == nil || a.shared {
		whole := make([]byte, bitmap.PlainBytes)
		copy(whole, a.plain)
		a.plain, a.shared = whole, false
	}
	if aligned {
		target := a.plain[(s.from-a.first)/8:][:len(data)]
		kernel.Or(target, target, data)
		return
	}
	start, _ := s.bytes()
	for bit := range setBits(data) {
		if id := s.first + 8*start + bit; s.from <= id && id < s.to {
			a.plain[(id-a.first)/8] |= 0x80 >> ((id - a.first) % 8)
		}
	}
}

// setBits yields the offsets of the bits that are set, as SETBIT numbers them.
func setBits(data []byte) func(yield func(int64) bool) {
	return func(yield func(int64) bool) {
		for i, b := range data {
			for b != 0 {
				bit := bits.LeadingZeros8(b)
				if b &^= 0x80 >> bit; !yield(int64(8*i + bit)) {
					return
				}
			}
		}
	}
}
