package engine

import (
	"slices"

	"rollcall/service/internal/bitmap"
)

// The cache holds what was computed as well as what was read: the sets that a plan
// asks it to Keep, and a segment's counts. Both are checked against the stamps of
// all that they rest on, so late writes and expiry need no care of their own.

const (
	// worthKeeping is the least bytes of bitmaps whose result is cached.
	worthKeeping = 2 * bitmap.PlainBytes
	// longPlan is the most sets that a plan reads without keeping its unions of a
	// week or more. A year of days outgrows the cache, and its months do not.
	longPlan  = 62
	longUnion = 7
	maxKept   = 200
)

// Keep says that a set is costly to work out, and likely to be asked for again.
func (p *Plan) Keep(n Node) {
	if n != Empty && len(p.keep) < maxKept && !slices.Contains(p.keep, n) {
		p.keep = append(p.keep, n)
	}
}

// kept is a node whose members are cached, with the sets that it rests on.
type kept struct {
	meaning digest
	sets    []setRef
	node    node
}

// chooseKept settles which nodes are kept, and what stands for the whole plan.
func (prog *program) chooseKept() {
	prog.setMeanings = prog.digestSets()
	meanings := prog.meanings()
	for _, id := range prog.counted {
		prog.meaning = digestOf([2]digest{prog.meaning, meanings[id]})
	}
	for _, t := range slices.Concat(prog.terms, prog.pooled, prog.described) {
		prog.meaning = digestOf([4]digest{prog.meaning, meanings[t.column], meanings[t.users()], {uint64(t.out)}})
	}
	prog.meaning = prog.meaning.plus(digest{uint64(prog.sums), uint64(len(prog.pooled))})
	for i, in := range prog.instructions {
		if in.computes() && len(prog.kept) < maxKept && (prog.longUnion(in.node) || slices.Contains(prog.keep, in.out)) {
			prog.kept = append(prog.kept, kept{meanings[in.out], prog.beneath(nil, in.out, map[Node]bool{}), in.node})
			prog.instructions[i].kept = int32(len(prog.kept))
		}
	}
	prog.refs = make([]setRef, 0, prog.sets)
	for i, s := range prog.names {
		for j := range s.sets {
			prog.refs = append(prog.refs, setRef{int32(i), int32(j)})
		}
	}
}

func (p *Plan) longUnion(n node) bool {
	if n.op != opLoad || p.sets <= longPlan || !p.inputs[n.a].reading.isSet() {
		return false
	}
	sets := p.inputs[n.a].sets
	return len(sets) >= longUnion && !p.names[sets[0].name].sliced()
}

func (p *Plan) beneath(refs []setRef, id Node, seen map[Node]bool) []setRef {
	n := p.nodes[id]
	if seen[id] || id == Empty {
		return refs
	}
	if seen[id] = true; n.op == opLoad {
		return append(refs, p.inputs[n.a].sets...)
	}
	return p.beneath(p.beneath(refs, n.a, seen), n.b, seen)
}

// recalled is a kept node in one task: found in the cache, or to be put there if it has a version.
type recalled struct {
	found   bool
	members bitmap.Set
	version digest
}

func (w *worker) recallSets(t *task) {
	t.kept = make([]recalled, len(w.prog.kept))
	for i, k := range w.prog.kept {
		if spared := t.spared[int32(k.node.a)]; k.node.op == opLoad && spared > 0 && len(k.sets)-spared < longUnion {
			continue // the store has all but a few days of it
		}
		version := w.version(t, k.sets, worthKeeping)
		if version == (digest{}) {
			continue
		}
		c, ok := w.cache.GetIfPresent(cacheKey{segment: t.segment, meaning: k.meaning})
		t.kept[i] = recalled{ok && c.version == version, c.members, version}
	}
}

// markPassing leaves days out of the cache where it will keep their union, and they
// would fill half of it: they would only push the unions out again.
func (w *worker) markPassing(t *task, misses []*miss) {
	var bytes uint64
	for _, m := range misses {
		bytes += uint64(m.bytes)
	}
	if bytes*uint64(len(w.prog.segments)) < w.cache.GetMaximum()/2 {
		return
	}
	t.passing = make([]bool, len(w.prog.inputs))
	for _, in := range t.instructions {
		if in.op == opKeep && w.prog.nodes[in.a].op == opLoad {
			t.passing[w.prog.nodes[in.a].a] = true
		}
	}
}

func (w *worker) passes(t *task, ref setRef) bool {
	return t.passing != nil && !slices.ContainsFunc(w.inputsOf(t, ref), func(in int32) bool {
		return t.loaded[in] && !t.passing[in]
	})
}

// recallCounts adds the task's counts to the answer if the cache has them.
func (w *worker) recallCounts(t *task) bool {
	version := w.version(t, w.prog.refs, max(worthKeeping, 64*w.prog.slots()))
	if version == (digest{}) || w.prog.collects {
		return false
	}
	c, ok := w.cache.GetIfPresent(cacheKey{segment: t.segment, meaning: w.prog.meaning})
	if ok && c.version == version {
		w.lookups.add(1, 0)
		for i, count := range c.counts {
			w.answer.counts[i] += count
		}
		return true
	}
	t.whole = version
	return false
}

// remember caches what a task computed, given the counts before it, unless a set changed while it was read.
func (w *worker) remember(t *task, before []int64) {
	if t.unsteady {
		return
	}
	for _, in := range t.instructions {
		if in.op == opKeep {
			key := cacheKey{segment: t.segment, meaning: w.prog.kept[in.out].meaning}
			w.cache.Set(key, cached{version: t.kept[in.out].version, members: w.machine.takeKept(in.out)})
		}
	}
	if before != nil {
		for i, count := range w.answer.counts {
			before[i] = count - before[i]
		}
		w.cache.Set(cacheKey{segment: t.segment, meaning: w.prog.meaning}, cached{version: t.whole, counts: before})
	}
}
