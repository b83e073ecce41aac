// Package kernel holds the loops over plain bitmaps, in vector instructions
// where the processor has them and in portable Go elsewhere.
//
// A bitmap is a byte slice of any length and alignment. All the slices of one
// call must have the same length, or it panics. dst may be the very slice that
// a or b is, but must not overlap them otherwise.
package kernel

// instructionSet names one implementation of the loops. Its methods branch on
// it rather than call through a table, which would move every argument to the heap.
type instructionSet uint8

const portable instructionSet = 0

var fastest = supported()[0]

// And sets dst to a & b.
func And(dst, a, b []byte) {
	sameLength(dst, a, b)
	fastest.and(dst, a, b)
}

// Or sets dst to a | b.
func Or(dst, a, b []byte) {
	sameLength(dst, a, b)
	fastest.or(dst, a, b)
}

// OrAll sets dst to the union of one or more sources, of which only the first may
// be dst. Where they come from main memory, it is quickest with Streams of them.
func OrAll(dst []byte, sources [][]byte) {
	for _, source := range sources {
		sameLength(dst, sources[0], source)
	}
	fastest.orAll(dst, sources)
}

// Streams is how many bitmaps a processor reads well side by side.
const Streams = 5

// orPairs is orAll from an offset on, by a loop that takes two bitmaps.
func (s instructionSet) orPairs(dst []byte, sources [][]byte, from int) {
	union := sources[0][from:]
	for _, source := range sources[min(1, len(sources)-1):] {
		s.or(dst[from:], union, source[from:])
		union = dst[from:]
	}
}

// Xor sets dst to a ^ b.
func Xor(dst, a, b []byte) {
	sameLength(dst, a, b)
	fastest.xor(dst, a, b)
}

// AndNot sets dst to a &^ b.
func AndNot(dst, a, b []byte) {
	sameLength(dst, a, b)
	fastest.andNot(dst, a, b)
}

// Count returns the number of bits set in a.
func Count(a []byte) int { return fastest.count(a) }

// AndCount returns the number of bits set in both a and b.
func AndCount(a, b []byte) int {
	sameLength(a, a, b)
	return fastest.andCount(a, b)
}

// sameLength is all that keeps the assembly inside its slices.
func sameLength(dst, a, b []byte) {
	if len(a) != len(dst) || len(b) != len(dst) {
		panic("kernel: bitmaps differ in length")
	}
}
