package engine

import (
	"maps"
	"slices"

	"rollcall/service/internal/store"
)

// instruction computes one node, or takes one result, for one block.
type instruction struct {
	node
	// out is the node computed, or for opCount its counter.
	out Node
	// register is the buffer for the node's block.
	register int32
	// kept is the node's place among the kept sets, from 1, or 0.
	kept int32
	// sifts marks a load that may be run together with the two instructions after it.
	sifts bool
}

// program is a plan in the order it runs, without what no result needs.
type program struct {
	*Plan
	instructions []instruction
	registers    int
	// segments is those that it visits, in order.
	segments []store.Segment
	// indexed is the counters of single stored sets, which the index answers
	// without a bitmap being read.
	indexed map[Counter]setRef
	// tallies marks those sets, by name.
	tallies [][]bool

	// meaning stands for all the counts, and refs is every set.
	meaning     digest
	refs        []setRef
	setMeanings [][]digest
	kept        []kept
	passes      []*codedPass
	// collects says that the counts are not all that it yields.
	collects bool
}

// compile orders the plan's counts, and the collection of one more node unless that is Empty.
func (p *Plan) compile(collect Node) *program {
	prog := &program{Plan: p, segments: p.written(), indexed: map[Counter]setRef{}, tallies: make([][]bool, len(p.names))}
	emitted := make([]bool, len(p.nodes))
	var emit func(Node)
	emit = func(id Node) {
		if emitted[id] {
			return
		}
		emitted[id] = true
		n := p.nodes[id]
		if n.op != opLoad {
			emit(n.a)
			emit(n.b)
		}
		prog.instructions = append(prog.instructions, instruction{node: n, out: id})
	}
	take := func(op operation, a, b, out Node) {
		emit(a)
		emit(b)
		prog.instructions = append(prog.instructions, instruction{node: node{op, a, b}, out: out})
	}
	// The sums for one set stand together, next to its count, so that its register is soon free again.
	bySet := map[Node][]term{}
	terms := prog.sortTerms()
	for _, t := range terms {
		bySet[t.users()] = append(bySet[t.users()], t)
	}
	takeSums := func(users Node) {
		for _, t := range bySet[users] {
			emit(t.column)
		}
		for _, t := range bySet[users] {
			take(opSum, t.column, users, t.out)
		}
		delete(bySet, users)
	}
	for counter, id := range p.counted {
		takeSums(id)
		switch n := p.nodes[id]; {
		case id == Empty:
		case n.op == opAnd:
			take(opCount, n.a, n.b, Node(counter))
		case n.op == opLoad && len(p.inputs[n.a].sets) == 1 && p.inputs[n.a].reading == nil && p.inputs[n.a].sample == nil:
			prog.indexed[Counter(counter)] = p.inputs[n.a].sets[0]
		default:
			take(opCount, id, id, Node(counter))
		}
	}
	for _, t := range terms {
		takeSums(t.users())
	}
	for i, pass := range prog.passes {
		if i == 0 || pass.spelling != prog.passes[i-1].spelling {
			for bit, slice := range pass.slices {
				take(opSpell, slice, slice, Node(i*mostSlices+bit))
			}
		}
		take(opSumCoded, pass.column, pass.within, Node(i))
	}
	for _, t := range p.observed {
		take(opObserve, t.column, t.users(), t.out)
	}
	for _, t := range p.pooled {
		take(opPool, t.column, t.users(), 0)
	}
	for _, t := range p.described {
		take(opDescribe, t.within, t.within, t.out)
	}
	if collect != Empty {
		take(opCollect, collect, collect, 0)
	}
	for _, counter := range slices.Sorted(maps.Keys(prog.indexed)) {
		// Counting an attached key is not free, so one that is read anyway is counted here.
		ref, id := prog.indexed[counter], p.counted[counter]
		if s := p.names[ref.name]; s.record.Outside && (emitted[id] || !p.outside.Countable(s.sets[ref.set])) {
			delete(prog.indexed, counter)
			take(opCount, id, id, Node(counter))
			continue
		} else if prog.tallies[ref.name] == nil {
			prog.tallies[ref.name] = make([]bool, len(s.sets))
		}
		prog.tallies[ref.name][ref.set] = true
	}
	prog.collects = collect != Empty || p.observers != nil
	prog.chooseKept()
	prog.allocate()
	return prog
}

func (in instruction) computes() bool { return in.op < opCount || in.op == opRecall }

// allocate hands a node's register on after its last use, so that few stay in the cache.
func (prog *program) allocate() {
	lastUse := make([]int, len(prog.nodes))
	for i, in := range prog.instructions {
		if in.op != opLoad {
			lastUse[in.a], lastUse[in.b] = i, i
		}
	}
	held := make([]int32, len(prog.nodes))
	var free []int32
	for i := range prog.instructions {
		in := &prog.instructions[i]
		if in.op != opLoad {
			if lastUse[in.a] == i {
				free = append(free, held[in.a])
			}
			if lastUse[in.b] == i && in.b != in.a {
				free = append(free, held[in.b])
			}
		}
		if in.sifts = prog.sifts(i, lastUse); i >= 2 && prog.instructions[i-2].sifts {
			slices.Reverse(free[len(free)-2:]) // so that the union takes the register of the set that it adds to
		}
		if !in.computes() {
			continue
		}
		if len(free) == 0 {
			free = append(free, int32(prog.registers))
			prog.registers++
		}
		in.register, free = free[len(free)-1], free[:len(free)-1]
		held[in.out] = in.register
	}
}

// prune returns the instructions that matter in a segment where only some inputs
// have members, and where some kept sets are known. A cohort of new users is empty
// in most segments, and there nothing need be read for its row.
func (prog *program) prune(occupied func(input) bool, known []recalled) []instruction {
	filled := make([]bool, len(prog.nodes))
	yields := func(in instruction) bool {
		switch in.op {
		case opLoad:
			return occupied(prog.inputs[in.a])
		case opOr, opXor:
			return filled[in.a] || filled[in.b]
		case opAndNot:
			return filled[in.a]
		default:
			return filled[in.a] && filled[in.b]
		}
	}
	for _, in := range prog.instructions {
		if in.computes() {
			filled[in.out] = yields(in) && (in.kept == 0 || !known[in.kept-1].found || known[in.kept-1].members.Len() > 0)
		}
	}
	needed := make([]bool, len(prog.nodes))
	left := make([]instruction, len(prog.instructions)+len(known))
	at := len(left)
	for _, in := range slices.Backward(prog.instructions) {
		if in.computes() && (!filled[in.out] || !needed[in.out]) || !in.computes() && !yields(in) {
			continue
		}
		switch k := in.kept - 1; {
		case k >= 0 && known[k].found:
			in.node = node{op: opRecall, a: Node(k)}
		case k >= 0 && known[k].version != digest{}:
			at--
			left[at] = instruction{node: node{opKeep, in.out, in.out}, out: Node(k)}
		}
		if in.op != opLoad && in.op != opRecall {
			needed[in.a], needed[in.b] = true, true
		}
		at--
		left[at] = in
	}
	return left[at:]
}
