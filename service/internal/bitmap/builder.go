package bitmap

import (
	"slices"

	"rollcall/service/internal/kernel"
)

// Builder gathers positions in any order, in no more memory than a plain bitmap
// takes, however often they repeat. The zero Builder is ready to use.
type Builder struct {
	list  []uint32
	plain []byte
}

// Add adds one position.
func (b *Builder) Add(position uint32) {
	if b.plain != nil {
		b.plain[position/8] |= 0x80 >> (position % 8)
		return
	}
	b.list = append(b.list, position)
	if !sparse(len(b.list), PlainBytes) {
		b.expand()
	}
}

// AddSet adds the members of a set.
func (b *Builder) AddSet(s Set) {
	if s.plain == nil {
		for _, position := range s.list {
			b.Add(position)
		}
		return
	}
	b.expand()
	s.AddTo(b.plain)
}

// AddAll adds what another builder has.
func (b *Builder) AddAll(other *Builder) { b.AddSet(Set{list: other.list, plain: other.plain}) }

func (b *Builder) expand() {
	if b.plain == nil {
		b.plain = make([]byte, PlainBytes)
		Scatter(b.plain, b.list, 0)
		b.list = nil
	}
}

// Len counts the distinct positions added.
func (b *Builder) Len() int {
	slices.Sort(b.list)
	b.list = slices.Compact(b.list)
	return len(b.list) + kernel.Count(b.plain)
}

// Take returns what was added, and empties the builder.
func (b *Builder) Take() Set {
	taken := *b
	*b = Builder{}
	if taken.plain != nil {
		return FromPlain(taken.plain)
	}
	return FromList(taken.list)
}
