// Package bitmap holds the members of one segment of a set: in memory, and in
// the three encodings that Redis keeps.
package bitmap

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"rollcall/service/internal/kernel"
)

const (
	// Size is the number of positions in a segment. It is not a power of two
	// because 131,072 bytes plus Redis's header would be allocated as 164 KB.
	Size = 1_000_000
	// PlainBytes is the length of a whole segment as a plain bitmap.
	PlainBytes = Size / 8
	// Block is the number of bytes worked on at a time. The Plain bytes of a Set
	// end on a multiple of it, or at PlainBytes.
	Block = 8192
)

// Set is an immutable set of positions below Size: a sorted list when it is
// sparse, else a plain bitmap in Redis's bit order. The zero Set is empty.
type Set struct {
	list  []uint32
	plain []byte
	count int
}

// FromList takes over a list of positions, in any order and with repeats.
func FromList(positions []uint32) Set {
	if len(positions) == 0 {
		return Set{}
	}
	width := widthFor(int(slices.Max(positions))/8 + 1)
	if !sparse(len(positions), width) {
		plain := make([]byte, width)
		Scatter(plain, positions, 0)
		return FromPlain(plain)
	}
	slices.Sort(positions)
	positions = slices.Compact(positions)
	return Set{list: positions, count: len(positions)}
}

// FromPlain takes over a plain bitmap of up to PlainBytes.
func FromPlain(plain []byte) Set {
	count := kernel.Count(plain)
	if count == 0 {
		return Set{}
	}
	width := widthFor(len(plain))
	for last := (width - 1) / Block * Block; kernel.Count(plain[last:min(width, len(plain))]) == 0; last -= Block {
		width = last
	}
	if sparse(count, width) {
		return Set{list: AppendMembers(make([]uint32, 0, count), plain[:min(width, len(plain))]), count: count}
	}
	if width != len(plain) {
		fitted := make([]byte, width)
		copy(fitted, plain)
		plain = fitted
	}
	return Set{plain: plain, count: count}
}

// sparse prefers a list only at half the size or less, since plain bytes are faster to work on.
func sparse(count, width int) bool { return 8*count <= width }

func widthFor(length int) int { return min(PlainBytes, (length+Block-1)/Block*Block) }

// Len counts the members.
func (s Set) Len() int { return s.count }

// Weight is the memory that the set holds, in bytes.
func (s Set) Weight() int { return 4*cap(s.list) + cap(s.plain) }

// Plain returns the bytes of a dense set, and nil for a sparse one.
func (s Set) Plain() []byte { return s.plain }

// Members returns the positions in ascending order. The caller must not change them.
func (s Set) Members() []uint32 {
	if s.plain == nil {
		return s.list
	}
	return AppendMembers(make([]uint32, 0, s.count), s.plain)
}

// Highest returns the last position, or 0 for an empty set.
func (s Set) Highest() uint32 {
	for i, b := range slices.Backward(s.plain) {
		if b != 0 {
			return uint32(8*i + 7 - bits.TrailingZeros8(b))
		}
	}
	if len(s.list) == 0 {
		return 0
	}
	return s.list[len(s.list)-1]
}

// Contains reports whether a position is a member.
func (s Set) Contains(position uint32) bool {
	if s.plain == nil {
		_, found := slices.BinarySearch(s.list, position)
		return found
	}
	return int(position/8) < len(s.plain) && s.plain[position/8]&(0x80>>(position%8)) != 0
}

// Expand returns a new plain bitmap of exactly PlainBytes.
func (s Set) Expand() []byte {
	plain := make([]byte, PlainBytes)
	s.AddTo(plain)
	return plain
}

// AddTo sets the members' bits in a plain bitmap of PlainBytes.
func (s Set) AddTo(plain []byte) {
	kernel.Or(plain[:len(s.plain)], plain[:len(s.plain)], s.plain)
	Scatter(plain, s.list, 0)
}

// Union returns the members of any of the sets.
func Union(sets ...Set) Set {
	var (
		total   int
		largest Set
	)
	for _, s := range sets {
		total += s.count
		if s.count > largest.count {
			largest = s
		}
	}
	if total == largest.count {
		return largest
	}
	if sparse(total, PlainBytes) {
		members := make([]uint32, 0, total)
		for _, s := range sets {
			members = append(members, s.Members()...)
		}
		return FromList(members)
	}
	plain := make([]byte, PlainBytes)
	for _, s := range sets {
		s.AddTo(plain)
	}
	return FromPlain(plain)
}

// Among returns the members of s that other has too. It suits a small s.
func (s Set) Among(other Set) Set {
	return FromList(slices.DeleteFunc(slices.Clone(s.Members()), func(position uint32) bool { return !other.Contains(position) }))
}

// Without returns the members of s that other lacks.
func (s Set) Without(other Set) Set {
	switch {
	case s.count == 0 || other.count == 0:
		return s
	case s.plain == nil:
		return FromList(slices.DeleteFunc(slices.Clone(s.list), other.Contains))
	}
	plain := bytes.Clone(s.plain)
	kernel.AndNot(plain, plain, other.Expand()[:len(plain)])
	return FromPlain(plain)
}

// Scatter sets the bit of each position in a plain bitmap that begins at position base.
func Scatter(plain []byte, positions []uint32, base uint32) {
	for _, position := range positions {
		plain[(position-base)/8] |= 0x80 >> (position % 8)
	}
}

// AppendMembers appends the positions of the bits that are set.
func AppendMembers(positions []uint32, plain []byte) []uint32 {
	at := 0
	// The words that have members are first marked without a branch, since no processor could predict it.
	for ; at+512 <= len(plain); at += 512 {
		words, occupied := (*[512]byte)(plain[at:]), uint64(0)
		for i := 0; i < 512; i += 8 {
			word := binary.LittleEndian.Uint64(words[i : i+8])
			occupied = occupied>>1 | (word|-word)&(1<<63)
		}
		for ; occupied != 0; occupied &= occupied - 1 {
			i := 8 * bits.TrailingZeros64(occupied)
			positions = gatherWord(positions, binary.BigEndian.Uint64(words[i:]), 8*(at+i))
		}
	}
	for ; at+8 <= len(plain); at += 8 {
		positions = gatherWord(positions, binary.BigEndian.Uint64(plain[at:at+8]), 8*at)
	}
	var tail [8]byte
	copy(tail[:], plain[at:])
	return gatherWord(positions, binary.BigEndian.Uint64(tail[:]), 8*at)
}

func gatherWord(positions []uint32, word uint64, base int) []uint32 {
	for word != 0 {
		skipped := bits.LeadingZeros64(word)
		positions, word = append(positions, uint32(base+skipped)), word&^(1<<63>>skipped)
	}
	return positions
}

// FirstAbsent returns the lowest position from one on that is not a member, or Size.
func (s Set) FirstAbsent(from uint32) uint32 {
	for s.Contains(from) {
		if from++; from%8 == 0 && s.plain != nil {
			for int(from/8) < len(s.plain) && s.plain[from/8] == 0xFF {
				from += 8
			}
		}
	}
	return from
}

// From returns the members from a position on.
func (s Set) From(position uint32) Set {
	members := s.Members()
	at, _ := slices.BinarySearch(members, position)
	return FromList(slices.Clone(members[at:]))
}
