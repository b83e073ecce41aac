package engine

import (
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
	"rollcall/service/internal/ledger"
)

// maxListed is the most positions that an operand holds as lists before it
// turns them into a plain bitmap.
const maxListed = bitmap.PlainBytes / 8

// operand is an input in one segment: the union of a plain bitmap and sorted lists.
type operand struct {
	// plain is shared with the cache until a second set must be added to it.
	plain  []byte
	shared bool
	buffer []byte
	// pending has bitmaps as wide as plain that settle has yet to add to it. Several are read faster than one.
	pending [][]byte
	lists   [][]uint32
	listed  int
	// rows takes their place for an input that is made from totals.
	rows ledger.Selection
}

func (o *operand) reset() {
	clear(o.lists)
	clear(o.pending)
	o.rows.Reset()
	*o = operand{rows: o.rows, buffer: o.buffer, pending: o.pending[:0], lists: o.lists[:0]}
}

func (o *operand) add(set bitmap.Set) {
	switch plain := set.Plain(); {
	case set.Len() == 0:
	case plain == nil:
		o.lists, o.listed = append(o.lists, set.Members()), o.listed+set.Len()
		if o.listed > maxListed {
			o.own(bitmap.PlainBytes)
			for _, list := range o.lists {
				bitmap.Scatter(o.plain, list, 0)
			}
			clear(o.lists)
			o.lists, o.listed = o.lists[:0], 0
		}
	case o.plain == nil:
		o.plain, o.shared = plain, true
	case len(plain) == len(o.plain):
		if o.pending = append(o.pending, plain); len(o.pending) == kernel.Streams {
			o.settle()
		}
	default:
		o.own(len(plain))
		kernel.Or(o.plain[:len(plain)], o.plain[:len(plain)], plain)
	}
}

// settle adds the pending bitmaps. It must come between the last add and the first block.
func (o *operand) settle() {
	if len(o.pending) == 0 {
		return
	}
	if len(o.buffer) < len(o.plain) {
		o.buffer = make([]byte, len(o.plain))
	}
	o.pending = slices.Insert(o.pending, 0, o.plain)
	o.plain, o.shared = o.buffer[:len(o.plain)], false
	kernel.OrAll(o.plain, o.pending)
	clear(o.pending)
	o.pending = o.pending[:0]
}

// own moves the plain bitmap into the operand's buffer, and widens it to at least width.
func (o *operand) own(width int) {
	o.settle()
	width = max(width, len(o.plain))
	if len(o.buffer) < width {
		o.buffer, o.shared = make([]byte, width), true
	}
	if o.shared {
		copy(o.buffer, o.plain)
	}
	clear(o.buffer[len(o.plain):width])
	o.plain, o.shared = o.buffer[:width], false
}

// fill makes the operand the positions from one to another, both included.
func (o *operand) fill(from, to int) {
	o.own(bitmap.PlainBytes)
	span := o.plain[from/8 : to/8+1]
	span[0] = 0xFF
	for done := 1; done < len(span); done *= 2 {
		copy(span[done:], span[:done])
	}
	span[0] &= 0xFF >> (from % 8)
	span[len(span)-1] &= 0xFF << (7 - to%8)
}

// width is the number of bytes up to the last that may have a member.
func (o *operand) width() int {
	width := max(len(o.plain), o.rows.Width())
	for _, list := range o.lists {
		width = max(width, int(list[len(list)-1])/8+1)
	}
	return width
}

// block returns the operand's bytes from start to end, or nil if it has no members
// there. It asks for a buffer only if it cannot share them. Blocks must be taken
// in ascending order, without a gap.
func (o *operand) block(start, end int, buffer func() []byte) []byte {
	var plain, built []byte
	if start < len(o.plain) {
		plain = o.plain[start:end]
	}
	for i, list := range o.lists {
		if len(list) == 0 || int(list[0]) >= 8*end {
			continue
		}
		if built == nil {
			built = buffer()
			clear(built[copy(built, plain):])
		}
		n, _ := slices.BinarySearch(list, uint32(8*end))
		bitmap.Scatter(built, list[:n], uint32(8*start))
		o.lists[i] = list[n:]
	}
	if built == nil {
		return plain
	}
	return built
}
