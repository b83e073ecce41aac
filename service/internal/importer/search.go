package importer

import "math/bits"

// lengthBefore is how many bytes of a text come before the first a or b, or its length if it has neither.
// It tests eight bytes at a time. strings.IndexByte takes longer to start than a cell does to search.
func lengthBefore(text string, a, b byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at := 0
	for ; at+8 <= len(text); at += 8 {
		t := text[at : at+8]
		word := uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
			uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
		// A byte that matches becomes 0, and the first such byte is the first to borrow in the subtraction.
		x, y := word^(uint64(a)*ones), word^(uint64(b)*ones)
		if found := ((x-ones)&^x | (y-ones)&^y) & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != a && text[at] != b {
		at++
	}
	return at
}
