package engine

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/internal/bitmap"
)

func TestAnOperandIsTheUnionOfItsSetsAndChangesNone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sets []bitmap.Set
	var originals [][]byte
	for _, shape := range []struct{ members, below int }{{0, 1}, {9, bitmap.Size}, {9000, bitmap.Size}, {2000, 60_000}, {20_000, bitmap.Size}} {
		for range 1 + shape.members/2000 {
			positions := make([]uint32, shape.members)
			for i := range positions {
				positions[i] = uint32(random.IntN(shape.below))
			}
			set := bitmap.FromList(positions)
			sets, originals = append(sets, set), append(originals, set.Expand())
		}
	}
	var o operand // used again and again, as a machine's is
	rapid.Check(t, func(t *rapid.T) {
		o.reset()
		want, got := make([]byte, bitmap.PlainBytes), make([]byte, bitmap.PlainBytes)
		for range rapid.IntRange(0, 16).Draw(t, "sets") {
			at := rapid.IntRange(0, len(sets)-1).Draw(t, "set")
			o.add(sets[at])
			for i, b := range originals[at] {
				want[i] |= b
			}
		}
		o.settle()
		for start, width := 0, o.width(); start < width; start += bitmap.Block {
			end := min(bitmap.PlainBytes, start+bitmap.Block)
			copy(got[start:], o.block(start, end, func() []byte { return make([]byte, end-start) }))
		}
		if !bytes.Equal(got, want) {
			t.Fatal("the operand is not the union")
		}
	})
	for i, set := range sets {
		if !bytes.Equal(set.Expand(), originals[i]) {
			t.Errorf("set %d has changed", i)
		}
	}
}
