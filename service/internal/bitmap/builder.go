package bitmap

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
		b.plain = make([]byte, PlainBytes)
		Scatter(b.plain, b.list, 0)
		b.list = nil
	}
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
