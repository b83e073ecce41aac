package kernel

import "golang.org/x/sys/cpu"

const (
	avx2 instructionSet = iota + 1
	avx512
)

// supported lists what this processor can run, the fastest first.
func supported() []instructionSet {
	var sets []instructionSet
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VPOPCNTDQ && cpu.X86.HasBMI2 {
		sets = append(sets, avx512)
	}
	if cpu.X86.HasAVX2 {
		sets = append(sets, avx2)
	}
	return append(sets, portable)
}

func (s instructionSet) String() string {
	return [...]string{portable: "portable", avx2: "avx2", avx512: "avx512"}[s]
}

// whole is how much of a bitmap the AVX2 loops take: they know only whole
// registers of 32 bytes. The AVX-512 loops mask their own tails.
func whole(a []byte) int { return len(a) &^ 31 }

func (s instructionSet) and(dst, a, b []byte) {
	switch s {
	case avx512:
		andAVX512(dst, a, b)
	case avx2:
		n := whole(a)
		andAVX2(dst[:n], a[:n], b[:n])
		andPortable(dst[n:], a[n:], b[n:])
	default:
		andPortable(dst, a, b)
	}
}

func (s instructionSet) or(dst, a, b []byte) {
	switch s {
	case avx512:
		orAVX512(dst, a, b)
	case avx2:
		n := whole(a)
		orAVX2(dst[:n], a[:n], b[:n])
		orPortable(dst[n:], a[n:], b[n:])
	default:
		orPortable(dst, a, b)
	}
}

// orAll has no loop for AVX-512, since it is bound by memory.
func (s instructionSet) orAll(dst []byte, sources [][]byte) {
	n := 0
	if s != portable && cpu.X86.HasAVX2 && len(sources) > 0 {
		n = len(dst) &^ 127
		orAllAVX2(dst[:n], sources)
	}
	s.orPairs(dst, sources, n)
}

func (s instructionSet) xor(dst, a, b []byte) {
	switch s {
	case avx512:
		xorAVX512(dst, a, b)
	case avx2:
		n := whole(a)
		xorAVX2(dst[:n], a[:n], b[:n])
		xorPortable(dst[n:], a[n:], b[n:])
	default:
		xorPortable(dst, a, b)
	}
}

func (s instructionSet) andNot(dst, a, b []byte) {
	switch s {
	case avx512:
		andNotAVX512(dst, a, b)
	case avx2:
		n := whole(a)
		andNotAVX2(dst[:n], a[:n], b[:n])
		andNotPortable(dst[n:], a[n:], b[n:])
	default:
		andNotPortable(dst, a, b)
	}
}

func (s instructionSet) count(a []byte) int {
	switch s {
	case avx512:
		return countAVX512(a)
	case avx2:
		n := whole(a)
		return countAVX2(a[:n]) + countPortable(a[n:])
	default:
		return countPortable(a)
	}
}

func (s instructionSet) andCount(a, b []byte) int {
	switch s {
	case avx512:
		return andCountAVX512(a, b)
	case avx2:
		n := whole(a)
		return andCountAVX2(a[:n], b[:n]) + andCountPortable(a[n:], b[n:])
	default:
		return andCountPortable(a, b)
	}
}

//go:noescape
func andAVX2(dst, a, b []byte)

//go:noescape
func orAVX2(dst, a, b []byte)

//go:noescape
func orAllAVX2(dst []byte, sources [][]byte)

//go:noescape
func xorAVX2(dst, a, b []byte)

//go:noescape
func andNotAVX2(dst, a, b []byte)

//go:noescape
func countAVX2(a []byte) int

//go:noescape
func andCountAVX2(a, b []byte) int

//go:noescape
func andAVX512(dst, a, b []byte)

//go:noescape
func orAVX512(dst, a, b []byte)

//go:noescape
func xorAVX512(dst, a, b []byte)

//go:noescape
func andNotAVX512(dst, a, b []byte)

//go:noescape
func countAVX512(a []byte) int

//go:noescape
func andCountAVX512(a, b []byte) int
