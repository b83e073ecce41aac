package engine

import (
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
