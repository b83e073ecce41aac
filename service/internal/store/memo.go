package store

import (
	"context"
	"hash/maphash"

	"github.com/maypok86/otter/v2"

	"rollcall/internal/cache"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
)

// A process that tracks changes keeps what its questions have read of the catalog and the indexes, and uses it again
// for as long as Redis announces no change to those keys or their sets. Without tracking, all is read every time.

// memo is what has been read, and the tracker that vouches for it. A nil memo has nothing.
type memo struct {
	tracker *conn.Tracker
	items   cache.Cache[memoKey, memoItem]
}

// memoKey names an item. Its place is also the group of the keys that it was read from.
type memoKey struct {
	place
	of memoKind
}

type memoKind uint8

const (
	ofMeta memoKind = iota
	ofRecord
	ofValues
	ofSurvey
	ofTraces
	ofProperties
)

// inCatalog takes the place of a segment for the catalog's keys. No offset is that high.
const inCatalog = ^Segment(0)

// memoItem has the fields that its kind calls for. Items are shared, so nobody changes what they point to.
type memoItem struct {
	read  conn.Reading
	bytes int

	meta       *metaFields
	record     *Record
	values     map[string]Code
	entries    map[Part]Entry
	traces     *traces
	properties *propertyDays
	// version is that of the record by which traces were read.
	version string
}

// The rough bytes of an item, and of each thing in it.
const (
	itemBytes  = 400
	dayBytes   = 110
	valueBytes = 70
	entryBytes = 170
	traceBytes = 8
)

var groupSeed = maphash.MakeSeed()

// group is that of a name's keys in a segment or in the catalog. Without a name it is that of the segment's erasures, or of the settings.
func (at place) group() conn.Group {
	return conn.Group(maphash.String(groupSeed, at.name) + uint64(at.segment)*0x9E3779B97F4A7C15)
}

func (s *Store) groupOf(key string) (conn.Group, bool) {
	switch parsed := keyspace.Parse(s.prefix, key); {
	case parsed.Kind == nil:
		return 0, false
	case parsed.Kind.Group == keyspace.Sets, parsed.Kind == keyspace.Index, parsed.Kind == keyspace.Erasures:
		return place{Segment(parsed.Segment), parsed.Name}.group(), true
	case parsed.Kind == keyspace.Record, parsed.Kind == keyspace.Values, parsed.Kind == keyspace.Combinations,
		parsed.Kind == keyspace.Meta, parsed.Kind == keyspace.MetaCopy:
		return place{inCatalog, parsed.Name}.group(), true
	}
	return 0, false
}

// TrackChanges keeps up to so many bytes of what questions read, until ctx ends. It reports whether Redis announces changes.
func (s *Store) TrackChanges(ctx context.Context, bytes int64) bool {
	m := &memo{
		tracker: s.redis.Track(ctx, conn.TrackOptions{Prefix: s.prefix, GroupOf: s.groupOf, Probe: s.LockKey("watch")}),
		items: otter.Must(&otter.Options[memoKey, memoItem]{
			MaximumWeight: uint64(max(bytes, 1)),
			Weigher:       func(_ memoKey, item memoItem) uint32 { return uint32(itemBytes + item.bytes) },
		}),
	}
	s.memo.Store(m)
	context.AfterFunc(ctx, func() {
		s.memo.CompareAndSwap(m, nil)
		m.items.InvalidateAll()
		m.items.StopAllGoroutines()
	})
	return m.tracker.Active()
}

// recollection is the memo as one step of a question may use it. The zero value finds nothing and keeps nothing.
type recollection struct {
	*memo
	seen   *Seen
	moment conn.Moment
}

// recollect begins a step of a question. Its moment comes after all that the question has read from Redis itself, so that
// what it finds is never older than that. The steps of a question that has read nothing share one moment, and so one round trip.
func (s *Store) recollect(ctx context.Context) recollection {
	r := recollection{memo: s.memo.Load(), seen: seenIn(ctx)}
	if r.memo == nil || r.seen == nil || !r.tracker.Active() {
		return recollection{seen: r.seen}
	}
	r.seen.mutex.Lock()
	moment, reads, current := r.seen.moment, r.seen.reads, r.seen.momentAfter == r.seen.reads
	r.seen.mutex.Unlock()
	if r.moment = moment; moment.Known() && current {
		return r
	}
	r.moment = r.tracker.Now(ctx)
	r.seen.mutex.Lock()
	defer r.seen.mutex.Unlock()
	r.seen.moment, r.seen.momentAfter = r.moment, reads
	return r
}

// find returns an item if it still held at the moment.
func (r recollection) find(of memoKind, at place) (memoItem, bool) {
	if !r.moment.Known() {
		return memoItem{}, false
	}
	item, ok := r.items.GetIfPresent(memoKey{at, of})
	if !ok || !r.holds(item.read, at) {
		return memoItem{}, false
	}
	return item, true
}

// versionOf is the version that a name's record had at the moment, or "" if that is not known.
func (r recollection) versionOf(name string) string {
	if item, found := r.find(ofRecord, place{inCatalog, name}); found {
		return item.record.version
	}
	return ""
}

// holds reports whether a reading of a place still held at the moment. That of an index also rests on the log of erasures.
func (r recollection) holds(read conn.Reading, at place) bool {
	return r.moment.Holds(read, at.group()) && (at.segment == inCatalog || r.moment.Holds(read, place{segment: at.segment}.group()))
}

// read runs work that reads Redis itself, and returns when that was.
func (r recollection) read(work func() error) (conn.Reading, error) {
	var reading conn.Reading
	if r.memo != nil {
		reading = r.tracker.Begin()
	}
	err := work()
	r.seen.noteRead()
	return reading.End(), err
}

func (r recollection) keep(of memoKind, at place, item memoItem) {
	if item.read.Tracked() {
		r.items.Set(memoKey{at, of}, item)
	}
}

// RememberCatalog reads the rest of what a question about some names needs of the catalog, if there is a memo to keep it.
func (s *Store) RememberCatalog(ctx context.Context, records []*Record) error {
	if !s.recollect(ctx).moment.Known() {
		return nil
	}
	_, err := s.readMeta(ctx)
	for _, record := range records {
		if err == nil && record.Kind == Dimension && record.Attached == nil && record.Values <= fewValues {
			_, err = s.Values(ctx, record.Name)
		}
	}
	return err
}
