// Package engine counts users. An analysis builds a Plan: set operations over
// stored sets, and the results to count. Workers take segments in parallel and
// run the whole plan on each, a block at a time while it is in the processor's
// cache. So each bitmap is read once per plan, and memory is bounded by the
// workers and not by the users.
package engine

import (
	"encoding/binary"
	"slices"

	"rollcall/service/internal/store"
)

// Node is a set of users in a plan. Equal expressions give the same Node, so
// nothing is computed twice.
type Node int32

// Empty is the set with no users.
const Empty Node = 0

// Counter is a number that a plan asks for.
type Counter int32

type operation uint8

const (
	opEmpty operation = iota
	opLoad            // a is the number of an input
	opAnd
	opOr
	opXor
	opAndNot
	opCount   // in a program: counts what a and b share
	opCollect // in a program: keeps the members of a
	opRecall  // in a segment: loads kept set number a from the cache
	opKeep    // in a segment: keeps the members of a as kept set number out
)

type node struct {
	op   operation
	a, b Node
}

// input is what a segment's evaluation starts from: a union of stored sets,
// folded as they arrive, or else a range of offsets.
type input struct {
	sets     []setRef
	from, to store.Offset
}

// nameInputs is the sets that a plan reads of one name.
type nameInputs struct {
	record *store.Record
	sets   []store.Set
	places map[store.Part]int32
	// inputs lists, for each set, the inputs that take it in.
	inputs [][]int32
}

type nameKey struct {
	name    string
	outside bool
}

func (s *nameInputs) key() nameKey { return nameKey{s.record.Name, s.record.Outside} }

func (s *nameInputs) sliced() bool { return s.record.Kind == store.Dimension && !s.record.Outside }

type setRef struct{ name, set int32 }

// Plan is a question under construction.
type Plan struct {
	nodes     []node
	inputs    []input
	names     []*nameInputs
	counted   []Node
	keep      []Node
	shortcuts []shortcut
	sets      int
	folds     int
	byNode    map[node]Node
	byUnion   map[string]Node
	byName    map[nameKey]int32
	outside   Outside
	counters  map[Node]Counter
}

// NewPlan returns a plan that asks nothing yet.
func NewPlan(outside Outside) *Plan {
	return &Plan{
		outside:  outside,
		nodes:    []node{{op: opEmpty}},
		byNode:   map[node]Node{},
		byUnion:  map[string]Node{},
		byName:   map[nameKey]int32{},
		counters: map[Node]Counter{},
	}
}

// Size is what a plan costs in each segment.
type Size struct {
	// Sets are read, and folded into Inputs, which are all in memory at once.
	Sets, Inputs int
	// Steps counts the operations on sets.
	Steps int
}

// Size measures the plan so far.
func (p *Plan) Size() Size {
	return Size{Sets: p.sets, Inputs: len(p.inputs), Steps: len(p.nodes) + p.folds}
}

// Stored is a set in the store, with the record of its name.
type Stored struct {
	Record *store.Record
	Set    store.Set
	// Unions has the stored unions that may begin with this day, the longest first.
	Unions []store.Set
}

// Union is the users of any of some stored sets.
func (p *Plan) Union(sets ...Stored) Node {
	if len(sets) == 0 {
		return Empty
	}
	refs := make([]setRef, len(sets))
	key := make([]byte, 0, 8*len(sets))
	for i, stored := range sets {
		refs[i] = p.ref(stored)
		key = binary.LittleEndian.AppendUint64(key, uint64(refs[i].name)<<32|uint64(refs[i].set))
	}
	if known, ok := p.byUnion[string(key)]; ok {
		return known
	}
	for _, ref := range refs {
		inputs := &p.names[ref.name].inputs[ref.set]
		*inputs = append(*inputs, int32(len(p.inputs)))
	}
	if p.folds += len(refs); len(refs) >= store.MinUnion {
		p.offer(int32(len(p.inputs)), sets, refs)
	}
	p.byUnion[string(key)] = p.load(input{sets: refs})
	return p.byUnion[string(key)]
}

// Offsets is every offset from one to another, both included. It adds no segment
// to those that the plan visits, so it is of use only in an intersection.
func (p *Plan) Offsets(from, to store.Offset) Node {
	key := string(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64([]byte{0}, uint64(from)), uint64(to)))
	if _, ok := p.byUnion[key]; !ok {
		p.byUnion[key] = p.load(input{from: from, to: to})
	}
	return p.byUnion[key]
}

func (p *Plan) load(in input) Node {
	p.inputs = append(p.inputs, in)
	return p.add(node{op: opLoad, a: Node(len(p.inputs) - 1)})
}

func (p *Plan) ref(stored Stored) setRef {
	name := nameKey{stored.Record.Name, stored.Record.Outside}
	at, ok := p.byName[name]
	if !ok {
		at = int32(len(p.names))
		p.byName[name] = at
		p.names = append(p.names, &nameInputs{record: stored.Record, places: map[store.Part]int32{}})
	}
	s := p.names[at]
	place, ok := s.places[stored.Set.Part]
	if !ok {
		place = int32(len(s.sets))
		s.places[stored.Set.Part] = place
		s.sets, s.inputs = append(s.sets, stored.Set), append(s.inputs, nil)
		p.sets++
	}
	return setRef{at, place}
}

func (p *Plan) add(n node) Node {
	if known, ok := p.byNode[n]; ok {
		return known
	}
	p.nodes = append(p.nodes, n)
	p.byNode[n] = Node(len(p.nodes) - 1)
	return Node(len(p.nodes) - 1)
}

// And is the users in both sets.
func (p *Plan) And(a, b Node) Node {
	if a == Empty || b == Empty || a == b {
		return min(a, b)
	}
	return p.add(node{opAnd, min(a, b), max(a, b)})
}

// Or is the users in either set.
func (p *Plan) Or(a, b Node) Node {
	if a == Empty || b == Empty || a == b {
		return max(a, b)
	}
	return p.add(node{opOr, min(a, b), max(a, b)})
}

// Xor is the users in exactly one of the sets.
func (p *Plan) Xor(a, b Node) Node {
	switch {
	case a == b:
		return Empty
	case a == Empty || b == Empty:
		return max(a, b)
	}
	return p.add(node{opXor, min(a, b), max(a, b)})
}

// AndNot is the users of a who are not in b.
func (p *Plan) AndNot(a, b Node) Node {
	switch {
	case a == Empty || a == b:
		return Empty
	case b == Empty:
		return a
	}
	return p.add(node{opAndNot, a, b})
}

// Count asks for the number of users in a set.
func (p *Plan) Count(n Node) Counter {
	if _, ok := p.counters[n]; !ok {
		p.counters[n] = Counter(len(p.counted))
		p.counted = append(p.counted, n)
	}
	return p.counters[n]
}

// written lists, in order, the segments in which any name of the plan was written.
func (p *Plan) written() []store.Segment {
	var segments []store.Segment
	for _, s := range p.names {
		segments = append(segments, s.record.Segments...)
	}
	slices.Sort(segments)
	return slices.Compact(segments)
}
