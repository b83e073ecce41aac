// Package engine counts users, and adds up their amounts. An analysis builds a Plan: set operations over
// stored sets, and the results to count. Workers take segments in parallel and
// run the whole plan on each, a block at a time while it is in the processor's
// cache. So each bitmap is read once per plan, and memory is bounded by the
// workers and not by the users.
package engine

import (
	"encoding/binary"
	"slices"

	"rollcall/service/amount"
	"rollcall/service/internal/bitmap"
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
	opCount    // in a program: counts what a and b share
	opCollect  // in a program: keeps the members of a
	opRecall   // in a segment: loads kept set number a from the cache
	opSum      // in a program: adds the column a up to the Sum out, for the users of b, or for all if that is a
	opObserve  // in a program: the same for each user, for observer number out
	opPool     // in a program: adds the column a to the pooled totals of the users of b, or of all if that is a
	opDescribe // in a program: adds the moments of the users of a to the Sums from out on
	opSpell    // in a program: takes the slice a into the users' codes; out is its pass and its bit
	opSumCoded // in a program: runs pass number out on the column a, for the users of b
	opKeep     // in a segment: keeps the members of a as kept set number out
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
	// reading is set if the sets are totals.
	reading *reading
	// sample is set if only some of the sets' members count.
	sample *bitmap.Sample
}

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
	// counters has, for each node, its counter from 1, or 0.
	counters []Counter
	// sums counts those that terms add to. observed has a term for each of observers.
	sums            int
	terms, observed []term
	observers       []func([]amount.Amount)
	coded           map[Node]Coded
	// pooled has the columns of the pool, and described a term for each set whose Moments are asked for.
	pooled, described []term
	// tables counts the sets that are totals, and views the inputs that only look at them, and so take no memory of their own.
	tables, views int
}

// NewPlan returns a plan that asks nothing yet.
func NewPlan(outside Outside) *Plan {
	return &Plan{
		outside:  outside,
		nodes:    []node{{op: opEmpty}},
		byNode:   map[node]Node{},
		byUnion:  map[string]Node{},
		byName:   map[nameKey]int32{},
		counters: []Counter{0},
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
	return Size{Sets: p.sets, Inputs: len(p.inputs) - p.views + p.tables, Steps: len(p.nodes) + p.folds + len(p.terms) + len(p.pooled)}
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
	return p.append(node{op: opLoad, a: Node(len(p.inputs) - 1)})
}

func (p *Plan) nameOf(record *store.Record) int32 {
	if last := len(p.names) - 1; last >= 0 && p.names[last].record == record {
		return int32(last)
	}
	name := nameKey{record.Name, record.Outside}
	at, ok := p.byName[name]
	if !ok {
		at = int32(len(p.names))
		p.byName[name] = at
		p.names = append(p.names, &nameInputs{record: record})
	}
	return at
}

func (p *Plan) ref(stored Stored) setRef {
	at := p.nameOf(stored.Record)
	place, added := p.names[at].place(&stored.Set)
	if added {
		p.sets++
	}
	return setRef{at, place}
}

func (p *Plan) append(n node) Node {
	p.nodes, p.counters = append(p.nodes, n), append(p.counters, 0)
	return Node(len(p.nodes) - 1)
}

func (p *Plan) add(n node) Node {
	id, known := p.byNode[n]
	if !known {
		id = p.append(n)
		p.byNode[n] = id
	}
	return id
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
	if p.counters[n] == 0 {
		p.counted = append(p.counted, n)
		p.counters[n] = Counter(len(p.counted))
	}
	return p.counters[n] - 1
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
