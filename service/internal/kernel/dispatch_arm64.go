package kernel

const neon instructionSet = 1

// supported lists what this processor can run, the fastest first. Go itself
// needs NEON on arm64.
func supported() []instructionSet { return []instructionSet{neon, portable} }

func (s instructionSet) String() string {
	return [...]string{portable: "portable", neon: "neon"}[s]
}

// whole is how much of a bitmap the NEON loops take: they know only blocks of 64 bytes.
func (s instructionSet) whole(a []byte) int {
	if s == portable {
		return 0
	}
	return len(a) &^ 63
}

func (s instructionSet) and(dst, a, b []byte) {
	n := s.whole(a)
	andNEON(dst[:n], a[:n], b[:n])
	andPortable(dst[n:], a[n:], b[n:])
}

func (s instructionSet) or(dst, a, b []byte) {
	n := s.whole(a)
	orNEON(dst[:n], a[:n], b[:n])
	orPortable(dst[n:], a[n:], b[n:])
}

func (s instructionSet) orAll(dst []byte, sources [][]byte) { s.orPairs(dst, sources, 0) }

func (s instructionSet) xor(dst, a, b []byte) {
	n := s.whole(a)
	xorNEON(dst[:n], a[:n], b[:n])
	xorPortable(dst[n:], a[n:], b[n:])
}

func (s instructionSet) andNot(dst, a, b []byte) {
	n := s.whole(a)
	andNotNEON(dst[:n], a[:n], b[:n])
	andNotPortable(dst[n:], a[n:], b[n:])
}

func (s instructionSet) count(a []byte) int {
	n := s.whole(a)
	return countNEON(a[:n]) + countPortable(a[n:])
}

func (s instructionSet) andCount(a, b []byte) int {
	n := s.whole(a)
	return andCountNEON(a[:n], b[:n]) + andCountPortable(a[n:], b[n:])
}

//go:noescape
func andNEON(dst, a, b []byte)

//go:noescape
func orNEON(dst, a, b []byte)

//go:noescape
func xorNEON(dst, a, b []byte)

//go:noescape
func andNotNEON(dst, a, b []byte)

//go:noescape
func countNEON(a []byte) int

//go:noescape
func andCountNEON(a, b []byte) int
