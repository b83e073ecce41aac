package source

import (
	"math/bits"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/kernel"
)

// assembly is one segment of a set, put together from spans of keys.
type assembly struct {
	first int64
	plain []byte
	// shared says that plain is a reply's memory, which must not be changed.
	shared, short bool
}

func (a *assembly) add(s span, data []byte) {
	a.short = a.short || len(data) < s.expected()
	aligned := s.first%8 == 0 && s.to%8 == 0
	if a.plain == nil && aligned && s.from == a.first {
		a.plain, a.shared = data, true
		return
	}
	if a.plain == nil || a.shared {
		whole := make([]byte, bitmap.PlainBytes)
		copy(whole, a.plain)
		a.plain, a.shared = whole, false
	}
	if aligned {
		target := a.plain[(s.from-a.first)/8:][:len(data)]
		kernel.Or(target, target, data)
		return
	}
	start, _ := s.bytes()
	for bit := range setBits(data) {
		if id := s.first + 8*start + bit; s.from <= id && id < s.to {
			a.plain[(id-a.first)/8] |= 0x80 >> ((id - a.first) % 8)
		}
	}
}

// setBits yields the offsets of the bits that are set, as SETBIT numbers them.
func setBits(data []byte) func(yield func(int64) bool) {
	return func(yield func(int64) bool) {
		for i, b := range data {
			for b != 0 {
				bit := bits.LeadingZeros8(b)
				if b &^= 0x80 >> bit; !yield(int64(8*i + bit)) {
					return
				}
			}
		}
	}
}
