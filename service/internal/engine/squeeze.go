package engine

import (
	"math/bits"
	"slices"

	"rollcall/service/internal/bitmap"
)

// squeezer renumbers the users of a sparse segment from 0, in their order. Counts
// do not depend on positions, so the program can then run on a few words instead
// of 125,000 bytes.
type squeezer struct {
	present []uint64
	before  []uint32 // users in the words before each word of present
	ranks   []uint32
}

// Rough costs in nanoseconds, to decide whether renumbering pays.
const (
	costPerStep   = 100 // one instruction on one block
	costPerWord   = 1
	costPerMember = 5
)

// squeeze renumbers the operands if all are lists and it saves work. It returns their width.
func (s *squeezer) squeeze(operands []operand, width, steps int) int {
	members := 0
	for i := range operands {
		if operands[i].plain != nil || operands[i].rows.Width() > 0 {
			return width
		}
		members += operands[i].listed
	}
	words := width / 8
	if blocks := min(members, width/bitmap.Block+1); blocks*steps*costPerStep <= words*costPerWord+members*costPerMember {
		return width
	}
	if s.present == nil {
		s.present, s.before = make([]uint64, bitmap.PlainBytes/8), make([]uint32, bitmap.PlainBytes/8)
	}
	clear(s.present[:words])
	for i := range operands {
		for _, list := range operands[i].lists {
			for _, position := range list {
				s.present[position/64] |= 1 << (position % 64)
			}
		}
	}
	users := uint32(0)
	for i, word := range s.present[:words] {
		s.before[i] = users
		users += uint32(bits.OnesCount64(word))
	}
	s.ranks = slices.Grow(s.ranks[:0], members)
	for i := range operands {
		for j, list := range operands[i].lists {
			from := len(s.ranks)
			for _, position := range list {
				lower := s.present[position/64] & (1<<(position%64) - 1)
				s.ranks = append(s.ranks, s.before[position/64]+uint32(bits.OnesCount64(lower)))
			}
			operands[i].lists[j] = s.ranks[from:]
		}
	}
	return int(users+511) / 512 * 64
}
