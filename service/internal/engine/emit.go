package engine

import (
	"maps"
	"slices"
)

// emitter writes the instructions of a program, each after those that it depends on.
type emitter struct {
	*program
	// emitted says, for each node, that its instruction has been written.
	emitted []bool
}

// compile orders the plan's counts, and the collection of one more node unless that is Empty.
func (p *Plan) compile(collect Node) *program {
	prog := &program{Plan: p, segments: p.written(), indexed: map[Counter]setRef{}, tallies: make([][]bool, len(p.names))}
	e := emitter{prog, make([]bool, len(p.nodes))}
	e.countsAndSums()
	e.codedSums()
	for _, t := range p.observed {
		e.take(opObserve, t.column, t.users(), t.out)
	}
	for _, t := range p.pooled {
		e.take(opPool, t.column, t.users(), 0)
	}
	for _, t := range p.described {
		e.take(opDescribe, t.within, t.within, t.out)
	}
	if collect != Empty {
		e.take(opCollect, collect, collect, 0)
	}
	e.indexedCounts()
	prog.collects = collect != Empty || p.observers != nil
	prog.chooseKept()
	prog.allocate()
	return prog
}

// emit writes the instructions that make a set, unless they have been written.
func (e emitter) emit(id Node) {
	if e.emitted[id] {
		return
	}
	e.emitted[id] = true
	n := e.nodes[id]
	if n.op != opLoad {
		e.emit(n.a)
		e.emit(n.b)
	}
	e.instructions = append(e.instructions, instruction{node: n, out: id})
}

// take writes an instruction that takes a result from two sets, such as a count.
func (e emitter) take(op operation, a, b, out Node) {
	e.emit(a)
	e.emit(b)
	e.instructions = append(e.instructions, instruction{node: node{op, a, b}, out: out})
}

// countsAndSums puts the sums for one set together, next to its count, so that its register is soon free again.
// The count of a single stored set is left to indexedCounts.
func (e emitter) countsAndSums() {
	bySet := map[Node][]term{}
	terms := e.sortTerms()
	for _, t := range terms {
		bySet[t.users()] = append(bySet[t.users()], t)
	}
	takeSums := func(users Node) {
		for _, t := range bySet[users] {
			e.emit(t.column)
		}
		for _, t := range bySet[users] {
			e.take(opSum, t.column, users, t.out)
		}
		delete(bySet, users)
	}
	for counter, id := range e.counted {
		takeSums(id)
		switch n := e.nodes[id]; {
		case id == Empty:
		case n.op == opAnd:
			e.take(opCount, n.a, n.b, Node(counter))
		case n.op == opLoad && len(e.inputs[n.a].sets) == 1 && e.inputs[n.a].reading == nil && e.inputs[n.a].sample == nil:
			e.indexed[Counter(counter)] = e.inputs[n.a].sets[0]
		default:
			e.take(opCount, id, id, Node(counter))
		}
	}
	for _, t := range terms {
		takeSums(t.users())
	}
}

// codedSums writes the passes that add a column up for all the values of a dimension at once.
func (e emitter) codedSums() {
	for i, pass := range e.passes {
		if i == 0 || pass.spelling != e.passes[i-1].spelling {
			for bit, slice := range pass.slices {
				e.take(opSpell, slice, slice, Node(i*mostSlices+bit))
			}
		}
		e.take(opSumCoded, pass.column, pass.within, Node(i))
	}
}

// indexedCounts marks the sets whose counts are taken from their indexes. Counting an attached key is not free, so one
// that is read anyway gets an instruction.
func (e emitter) indexedCounts() {
	for _, counter := range slices.Sorted(maps.Keys(e.indexed)) {
		ref, id := e.indexed[counter], e.counted[counter]
		s := e.names[ref.name]
		if s.record.Outside && (e.emitted[id] || !e.outside.Countable(s.sets[ref.set])) {
			delete(e.indexed, counter)
			e.take(opCount, id, id, Node(counter))
			continue
		}
		if e.tallies[ref.name] == nil {
			e.tallies[ref.name] = make([]bool, len(s.sets))
		}
		e.tallies[ref.name][ref.set] = true
	}
}
