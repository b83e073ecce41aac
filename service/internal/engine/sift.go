package engine

// Sifting adds to a set those users of an input who are in another: set or (input and sieve). Where the input is sparse,
// that is done member by member in the set's own register, which spares three passes over a block.

// sifts reports whether an instruction and the two after it are such a load, intersection and union, with nothing else
// in need of what they take in. lastUse has, for each node, the last instruction that reads it.
func (prog *program) sifts(at int, lastUse []int) bool {
	if at+2 >= len(prog.instructions) {
		return false
	}
	load, and, or := prog.instructions[at], prog.instructions[at+1], prog.instructions[at+2]
	return load.op == opLoad && prog.inputs[load.a].reading == nil && load.kept+and.kept+or.kept == 0 &&
		and.op == opAnd && and.b == load.out && lastUse[load.out] == at+1 &&
		or.op == opOr && or.b == and.out && lastUse[and.out] == at+2 &&
		or.a != and.a && lastUse[or.a] == at+2
}

// sift runs the three instructions on a block, unless the input has a plain bitmap.
func (m *machine) sift(three []instruction, start, end int) bool {
	input, sieve, or := &m.inputs[three[0].a], m.blocks[three[1].a], &three[2]
	if input.plain != nil {
		return false
	}
	set := m.register(or, end-start)
	clear(set[copy(set, m.blocks[or.a]):]) // it is mostly there already
	for i, list := range input.lists {
		input.lists[i] = siftInto(set, sieve, list, start)
	}
	m.blocks[or.out] = set
	return true
}

// siftInto adds to a block, which begins at some byte, those of a list's first positions that are in the sieve's block.
// It returns the positions of later blocks.
func siftInto(set, sieve []byte, positions []uint32, start int) []uint32 {
	for i, position := range positions {
		at := int(position/8) - start
		if at >= len(set) {
			return positions[i:]
		}
		if at < len(sieve) {
			set[at] |= sieve[at] & (0x80 >> (position % 8))
		}
	}
	return nil
}
