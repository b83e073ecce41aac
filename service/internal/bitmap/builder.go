package bitmap

import (
	"slices"

	"rollcall/service/internal/kernel"
)

// Builder gathers positions in any order, in about the memory of a plain bitmap at
// most, however often they repeat. The zero Builder is ready to use.
type Builder struct {
	// list is the positions that are not in plain yet.
	list  []uint32
	plain []byte
}

// pendingPositions is how many positions wait before their bits are set. Set together,
// their misses of the processor's cache overlap; one at a time, each is waited for.
const pendingPositions = 128

// Add adds one position.
func (b *Builder) Add(position uint32) {
	b.list = append(b.list, position)
	if b.plain != nil && len(b.list) == pendingPositions || !sparse(len(b.list), PlainBytes) {
		b.flush()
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
	b.flush()
	s.AddTo(b.plain)
}

// AddAll adds what another builder has.
func (b *Builder) AddAll(other *Builder) {
	b.AddSet(Set{plain: other.plain})
	b.AddSet(Set{list: other.list})
}

// flush moves the list into the plain bitmap, which it makes if there is none.
func (b *Builder) flush() {
	list := b.list
	if b.list = list[:0]; b.plain == nil {
		b.list, b.plain = nil, make([]byte, PlainBytes)
	}
	Scatter(b.plain, list, 0)
}

// Len counts the distinct positions added.
func (b *Builder) Len() int {
	if b.plain != nil {
		b.flush()
		return kernel.Count(b.plain)
	}
	slices.Sort(b.list)
	b.list = slices.Compact(b.list)
	return len(b.list)
}

// Take returns what was added, and empties the builder.
func (b *Builder) Take() Set {
	taken := *b
	*b = Builder{}
	if taken.plain != nil {
		taken.flush()
		return FromPlain(taken.plain)
	}
	return FromList(taken.list)
}
