//go:build !amd64 && !arm64

package kernel

func supported() []instructionSet { return []instructionSet{portable} }

func (instructionSet) String() string { return "portable" }

func (instructionSet) and(dst, a, b []byte)     { andPortable(dst, a, b) }
func (instructionSet) or(dst, a, b []byte)      { orPortable(dst, a, b) }
func (instructionSet) xor(dst, a, b []byte)     { xorPortable(dst, a, b) }
func (instructionSet) andNot(dst, a, b []byte)  { andNotPortable(dst, a, b) }
func (instructionSet) count(a []byte) int       { return countPortable(a) }
func (instructionSet) andCount(a, b []byte) int { return andCountPortable(a, b) }

func (s instructionSet) orAll(dst []byte, sources [][]byte) { s.orPairs(dst, sources, 0) }
