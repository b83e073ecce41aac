package engine

import (
	"context"
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
)

// fetchBytes is about how much a worker asks Redis for at once.
const fetchBytes = 1 << 20

// hit is a set that is at hand: its members or, if it is totals, their table.
type hit struct {
	ref     setRef
	members bitmap.Set
	table   *ledger.Table
}

// miss is sets of one name that the cache lacks.
type miss struct {
	store.Read
	task  *task
	refs  []setRef
	bytes int
}

func newMiss(t *task, survey *store.Read, room int) *miss {
	return &miss{Read: survey.Subset(room), task: t, refs: make([]setRef, 0, room)}
}

func (m *miss) add(ref setRef, survey *store.Read) {
	entry := survey.Entries[ref.set]
	m.refs, m.bytes = append(m.refs, ref), m.bytes+entry.Bytes
	m.Sets, m.Entries = append(m.Sets, survey.Sets[ref.set]), append(m.Entries, entry)
}

// search finds a name's sets among those that are held or cached, and returns the rest.
func (w *worker) search(t *task, at int32) (absent []setRef) {
	s, survey, before := w.prog.names[at], t.surveys[at], len(t.hits)
	for i := range s.sets {
		ref, entry := setRef{at, int32(i)}, &survey.Entries[i]
		if entry.Count == 0 || !slices.ContainsFunc(w.inputsOf(t, ref), func(in int32) bool { return t.loaded[in] }) {
			continue
		}
		if members, held := survey.Held[i]; held {
			t.hits = append(t.hits, hit{ref, members, survey.Tables[i]})
		} else if members, tiny := entry.Tiny(); tiny {
			t.hits = append(t.hits, hit{ref, members.Without(survey.Erasing), nil})
		} else if c, ok := w.cache.GetIfPresent(cacheKey{segment: t.segment, nameKey: s.key(), part: s.sets[i].Part}); ok && c.stamp == entry.Stamp {
			t.hits = append(t.hits, hit{ref, c.members, c.table})
		} else {
			absent = append(absent, ref)
		}
	}
	w.lookups.add(len(t.hits)-before, len(absent))
	return absent
}

// misses cuts sets of one name into fetches.
func (w *worker) misses(t *task, absent []setRef) []*miss {
	var misses []*miss
	for _, ref := range absent {
		if misses == nil || misses[len(misses)-1].bytes >= fetchBytes {
			misses = append(misses, newMiss(t, t.surveys[ref.name], min(len(absent), fetchBytes/bitmap.PlainBytes+1)))
		}
		misses[len(misses)-1].add(ref, t.surveys[ref.name])
	}
	return misses
}

// next gives the sets of a queue's first miss to take, and returns the rest of the queue.
func (w *worker) next(ctx context.Context, queue []*miss, take func(hit)) ([]*miss, error) {
	if queue[0].Members == nil {
		if err := w.fetch(ctx, queue); err != nil {
			return nil, err
		}
	}
	for i, ref := range queue[0].refs {
		take(hit{ref, queue[0].Members[i], queue[0].Tables[i]})
	}
	queue[0] = nil
	return queue[1:], nil
}

// fetch reads the first misses of a queue, and caches them.
func (w *worker) fetch(ctx context.Context, queue []*miss) error {
	var reads sorted
	n := 0
	for bytes := 0; n < len(queue) && bytes < fetchBytes; n++ {
		reads.add(w.prog.names[queue[n].refs[0].name], &queue[n].Read)
		bytes += queue[n].bytes
	}
	if err := w.send(ctx, reads, reader.Fetch); err != nil {
		return err
	}
	for _, m := range queue[:n] {
		at := m.refs[0].name
		for i, entry := range m.Entries {
			if entry.Stamp != "" && entry.Count > 0 && !w.passes(m.task, m.refs[i]) {
				key := cacheKey{segment: m.Segment, nameKey: w.prog.names[at].key(), part: m.Sets[i].Part}
				w.cache.Set(key, cached{stamp: entry.Stamp, members: m.Members[i], table: m.Tables[i]})
			}
		}
		w.compare(m)
	}
	return nil
}

// compare notes what it means to its task that sets were read with other entries than the survey's.
func (w *worker) compare(m *miss) {
	for i, ref := range m.refs {
		survey, entry := m.task.surveys[ref.name], m.Entries[i]
		if entry == survey.Entries[ref.set] {
			continue
		}
		if m.task.unsteady = true; m.Sets[i].Part.IsUnion() { // the task begins again, from the days
			survey.Entries[ref.set], m.task.moved = store.Entry{Harm: store.Lost}, true
		} else if entry.Harm != store.Lost && w.prog.sets > 1 && !w.prog.names[ref.name].record.Outside && survey.Moved(int(ref.set)) {
			m.task.moved = true
		}
	}
}
