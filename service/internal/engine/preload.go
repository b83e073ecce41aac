package engine

import (
	"context"
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
)

// Preload is sets to bring into the cache before any question asks for them, and the bounds of that.
type Preload struct {
	// Groups has the most useful first. A group that would pass a bound is left out whole.
	Groups  [][]Stored
	Outside Outside
	// Bytes bounds the groups' weight in the cache, and OutsideBytes the length of the attached keys among them.
	Bytes, OutsideBytes int64
	// MayDisplace is how many bytes of other entries it may drop from a full cache.
	MayDisplace int64
}

// piece is one segment of a set that a preload wants.
type piece struct {
	key    cacheKey
	survey *store.Read
	at     int32
	// needs is the room that it takes beyond what an outdated copy in the cache already has.
	needs int64
}

func (p piece) entry() store.Entry { return p.survey.Entries[p.at] }

// weight is about the most that the piece weighs once decoded. The cache adds a few hundred bytes of its own.
func (p piece) weight() int64 {
	const overhead = 512
	decoded := p.entry().Bytes
	if !p.key.outside {
		decoded = max(decoded, 8*p.entry().Count)
		if 8*p.entry().Count <= bitmap.Block { // certain to be a list
			decoded = 4 * p.entry().Count
		}
	}
	return overhead + int64(min(decoded, bitmap.PlainBytes))
}

// Preload reads what the cache lacks of some sets, and returns how many bytes it dropped to make room.
//
// A full cache admits an entry only if it has been used more often than the one that it would evict, so it would turn
// away every set that nobody has asked for yet. Preload therefore takes only room that is free, or that it has freed.
// It counts as no use of an entry, and as neither a hit nor a miss.
func (e *Engine) Preload(ctx context.Context, p Preload) (displaced int64, err error) {
	plan := NewPlan(p.Outside)
	groups := make([][]setRef, len(p.Groups))
	for i, group := range p.Groups {
		for _, set := range group {
			groups[i] = append(groups[i], plan.ref(set))
		}
	}
	w := e.newWorker(plan.compile(Empty))
	surveys, err := w.surveyNames(ctx)
	if err != nil {
		return 0, err
	}
	wanted := p.choose(plan, groups, surveys)
	absent := e.absent(wanted)
	displaced = e.displace(needs(absent)-e.freeRoom(), p.MayDisplace, wanted)
	// Attached keys come last, since their source may be slow or down.
	var stored, outside []piece
	for _, each := range fitting(absent, e.freeRoom()) {
		if each.key.outside {
			outside = append(outside, each)
		} else {
			stored = append(stored, each)
		}
	}
	if err := w.preload(ctx, stored); err != nil {
		return displaced, err
	}
	return displaced, w.preload(ctx, outside)
}

// surveyNames returns, for each name of the plan, a read of each of its segments.
func (w *worker) surveyNames(ctx context.Context) ([][]*store.Read, error) {
	surveys := make([][]*store.Read, len(w.prog.names))
	for i, s := range w.prog.names {
		for segments := range slices.Chunk(s.record.Segments, max(1, entriesPerSurvey/len(s.sets))) {
			var reads sorted
			for _, segment := range segments {
				read := &store.Read{Segment: segment, Sets: s.sets}
				surveys[i] = append(surveys[i], read)
				reads.add(s, read)
			}
			if err := w.send(ctx, reads, reader.Survey); err != nil {
				return nil, err
			}
		}
	}
	return surveys, nil
}

// choose lists the pieces of the groups that are within bounds, but for those that are never cached.
func (p Preload) choose(plan *Plan, groups [][]setRef, surveys [][]*store.Read) (wanted []piece) {
	for _, group := range groups {
		before, left := len(wanted), p
		for _, ref := range group {
			s := plan.names[ref.name]
			for _, survey := range surveys[ref.name] {
				each := piece{key: cacheKey{segment: survey.Segment, nameKey: s.key(), part: s.sets[ref.set].Part}, survey: survey, at: ref.set}
				if _, tiny := each.entry().Tiny(); tiny || each.entry().Count == 0 || each.entry().Stamp == "" {
					continue
				}
				if wanted, left.Bytes = append(wanted, each), left.Bytes-each.weight(); s.record.Outside {
					left.OutsideBytes -= int64(each.entry().Bytes)
				}
			}
		}
		if left.Bytes < 0 || left.OutsideBytes < 0 {
			wanted = wanted[:before]
		} else {
			p = left
		}
	}
	return wanted
}

// absent returns the pieces that the cache lacks as they are now.
func (e *Engine) absent(wanted []piece) (absent []piece) {
	for _, each := range wanted {
		found, ok := e.cache.GetEntryQuietly(each.key)
		if !ok {
			each.needs = each.weight()
		}
		if !ok || found.Value.stamp != each.entry().Stamp {
			absent = append(absent, each)
		}
	}
	return absent
}

func needs(pieces []piece) (bytes int64) {
	for _, each := range pieces {
		bytes += each.needs
	}
	return bytes
}

// fitting keeps the first pieces that fit in some room, and all that need none.
func fitting(pieces []piece, room int64) (fit []piece) {
	for _, each := range pieces {
		if room -= each.needs; room >= 0 || each.needs == 0 {
			fit = append(fit, each)
		}
	}
	return fit
}

func (e *Engine) freeRoom() int64 {
	e.cache.CleanUp()
	return max(0, int64(e.cache.GetMaximum())-int64(e.cache.WeightedSize()))
}

// displace drops the least used entries that are not wanted, until it has freed so many bytes or would pass the most.
func (e *Engine) displace(bytes, most int64, wanted []piece) (freed int64) {
	if min(bytes, most) <= 0 {
		return 0
	}
	spared := make(map[cacheKey]bool, len(wanted))
	for _, each := range wanted {
		spared[each.key] = true
	}
	var victims []cacheKey
	for entry := range e.cache.Coldest() { // which holds the cache's lock, so nothing can be dropped yet
		if spared[entry.Key] {
			continue
		}
		if freed >= bytes || freed+int64(entry.Weight) > most {
			break
		}
		victims, freed = append(victims, entry.Key), freed+int64(entry.Weight)
	}
	for _, key := range victims {
		e.cache.Invalidate(key)
	}
	return freed
}

// preload fetches pieces and caches them. It leaves out those that questions have read meanwhile, or whose room they have taken.
func (w *worker) preload(ctx context.Context, pieces []piece) error {
	for len(pieces) > 0 {
		n := 0
		for bytes := 0; n < min(len(pieces), entriesPerSurvey) && bytes < fetchBytes; n++ {
			bytes += pieces[n].entry().Bytes
		}
		batch := fitting(w.absent(pieces[:n]), w.freeRoom())
		pieces = pieces[n:]
		var reads sorted
		fetched := make([]store.Read, len(batch))
		for i, each := range batch {
			fetched[i] = each.survey.Subset(0)
			fetched[i].Sets, fetched[i].Entries = []store.Set{each.survey.Sets[each.at]}, []store.Entry{each.entry()}
			reads.add(w.prog.names[w.prog.byName[each.key.nameKey]], &fetched[i])
		}
		if err := w.send(ctx, reads, reader.Fetch); err != nil {
			return err
		}
		for i, read := range fetched {
			if entry := read.Entries[0]; entry.Stamp != "" && entry.Count > 0 {
				w.cache.Set(batch[i].key, cached{stamp: entry.Stamp, members: read.Members[0]})
			}
		}
	}
	return nil
}
