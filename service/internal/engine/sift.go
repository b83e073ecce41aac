package engine

import (
	"slices"
	"unsafe"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
)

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

// siftAhead is how many instructions before its turn a list is fetched from memory. A plan may go through thousands of
// them for each block, which is more than a processor follows by itself.
const siftAhead = 6

// sift runs the first three of some instructions on a block, unless the input has a plain bitmap.
func (m *machine) sift(next []instruction, start, end int) bool {
	input, sieve, or := &m.inputs[next[0].a], m.blocks[next[1].a], &next[2]
	if input.plain != nil {
		return false
	}
	if len(next) > siftAhead && next[siftAhead].sifts {
		m.inputs[next[siftAhead].a].prefetchLists(start)
	}
	set := m.register(or, end-start)
	clear(set[copy(set, m.blocks[or.a]):]) // it is mostly there already
	for i, list := range input.lists {
		if sieve != nil {
			input.lists[i] = siftInto(set, sieve, list, uint(start))
			continue
		}
		passed, _ := slices.BinarySearch(list, uint32(8*end))
		input.lists[i] = list[passed:]
	}
	m.blocks[or.out] = set
	return true
}

// prefetchLists has the processor load about as many positions as the block that begins at some byte has.
func (o *operand) prefetchLists(start int) {
	const line = 16 // positions
	for _, list := range o.lists {
		if n := min(len(list), len(list)*bitmap.Block/(bitmap.PlainBytes-start)+line); n > 0 {
			kernel.Prefetch(unsafe.Slice((*byte)(unsafe.Pointer(&list[0])), 4*n))
		}
	}
}

// bitAt is each position's bit in its byte. Looking it up is faster than shifting by a variable.
var bitAt = [8]byte{0x80, 0x40, 0x20, 0x10, 8, 4, 2, 1}

// siftInto adds to a block, which begins at some byte, those of a list's first positions that are in the sieve's block.
// It returns the positions of later blocks. Inlined, its loop would not keep its values in registers.
//
//go:noinline
func siftInto(set, sieve []byte, positions []uint32, start uint) []uint32 {
	sieve, bits := sieve[:len(set)], bitAt
	for i, position := range positions {
		at := uint(position/8) - start
		if at >= uint(len(set)) {
			return positions[i:]
		}
		set[at] |= sieve[at] & bits[position%8]
	}
	return nil
}
