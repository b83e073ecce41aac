package bitmap

import (
	"crypto/sha256"
	"encoding/binary"
)

// Sample is a fixed pseudo-random share of all offsets. Who is in it is promised to every later release, and
// docs/storage.md spells the rule out, so none of its arithmetic may change.
//
// A salt gives each offset a number of 32 bits, and the sample has those whose number is below a bound. The numbers
// of 64 neighbours are drawn together, a bit of each at a time from the highest, so about 8 draws settle them all.
type Sample struct {
	Key, Bound uint64
}

const sampleBits = 32

// NewSample is the sample of a salt that has some parts in a whole.
func NewSample(salt string, parts, whole int) Sample {
	hash := sha256.Sum256([]byte(salt))
	return Sample{Key: binary.BigEndian.Uint64(hash[:]), Bound: uint64(parts) << sampleBits / uint64(whole)}
}

// gamma is the step of SplitMix64, whose output number n, from 1, is Mix(seed + n*gamma).
const gamma = 0x9E3779B97F4A7C15

// Mix is the last step of SplitMix64, which spreads each bit over all the others. Who is in a sample depends on it, so it never changes.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// among keeps those of 64 offsets, from 64 times word on, that are in the sample. The highest bit is the first offset.
func (s Sample) among(word, offsets uint64) (kept uint64) {
	if s.Bound>>sampleBits != 0 {
		return offsets
	}
	// tied has the offsets whose numbers equal the bound so far, and bound the bits of that which are left.
	state, tied, bound := Mix(s.Key+(word+1)*gamma), offsets, int32(s.Bound)
	draw := func() {
		state += gamma
		ones := uint64(bound >> (sampleBits - 1))
		differ := tied & (Mix(state) ^ ones)
		kept, tied, bound = kept|differ&ones, tied^differ, bound<<1
	}
	for tied != 0 && bound != 0 { // four at a time, since the test is hard for the processor to predict
		draw()
		draw()
		draw()
		draw()
	}
	return kept
}

// Has reports whether an offset is in the sample.
func (s Sample) Has(offset uint64) bool { return s.among(offset/64, 1<<63>>(offset%64)) != 0 }

// Narrow clears the bits of a plain bitmap that are not in the sample. first is the first offset of its segment.
func (s Sample) Narrow(plain []byte, first uint64) {
	for word := first / 64; len(plain) > 0; word, plain = word+1, plain[8:] {
		if offsets := binary.BigEndian.Uint64(plain); offsets != 0 {
			binary.BigEndian.PutUint64(plain, s.among(word, offsets))
		}
	}
}

// Pick returns, in a new list, those positions of a segment that are in the sample.
func (s Sample) Pick(positions []uint32, first uint64) (picked []uint32) {
	for _, position := range positions {
		if s.Has(first + uint64(position)) {
			picked = append(picked, position)
		}
	}
	return picked
}

// Of is the members of a segment's set that are in the sample.
func (s Sample) Of(set Set, first uint64) Set {
	if set.Plain() == nil {
		return FromList(s.Pick(set.Members(), first))
	}
	plain := set.Expand()
	s.Narrow(plain, first)
	return FromPlain(plain)
}
