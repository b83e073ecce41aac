package bitmap_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/internal/bitmap"
)

// positions draws a list with repeats, sparse or dense, that may end at the border of a block or the segment.
var positions = rapid.Custom(func(t *rapid.T) []uint32 {
	end := rapid.SampledFrom([]uint32{bitmap.Size, 1, 64, 8 * bitmap.Block, 8*bitmap.Block + 1, 200_000}).Draw(t, "end")
	size := rapid.SampledFrom([]int{0, 1, 10, 1024, bitmap.MaxList, 16_000}).Draw(t, "size")
	random, run := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.Bool().Draw(t, "run")
	list := make([]uint32, size)
	for i := range list {
		if list[i] = random.Uint32N(end); run {
			list[i] = end - 1 - uint32(i)%end
		}
	}
	return list
})

func setOf(list []uint32) bitmap.Set { return bitmap.FromList(slices.Clone(list)) }

func expect(t rapid.TB, what string, got bitmap.Set, list []uint32) {
	t.Helper()
	want := slices.Compact(slices.Sorted(slices.Values(list)))
	if got.Len() != len(want) || !slices.Equal(got.Members(), want) {
		t.Fatalf("%s has %d members, want %d; or they differ", what, got.Len(), len(want))
	}
}

func decode(t rapid.TB, encoded []byte) bitmap.Set {
	t.Helper()
	set, err := bitmap.Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestEveryEncodingReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := positions.Draw(t, "positions")
		set := setOf(list)
		for name, encoded := range map[string][]byte{"live": set.Live(0), "packed": set.Packed(), "plain": set.Expand()} {
			expect(t, name, decode(t, encoded), list)
			if len(set.Packed()) > len(encoded) {
				t.Fatalf("%s is smaller than packed", name)
			}
		}
	})
}

func TestOperationsAgreeWithMaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := positions.Draw(t, "a"), positions.Draw(t, "b")
		x, y, onlyA := setOf(a), setOf(b), map[uint32]bool{}
		for _, position := range a {
			onlyA[position] = true
		}
		for _, position := range b {
			if x.Contains(position) != onlyA[position] {
				t.Fatalf("Contains(%d) is wrong", position)
			}
		}
		var builder bitmap.Builder
		builder.AddSet(x)
		for _, position := range b {
			builder.Add(position)
			delete(onlyA, position)
		}
		expect(t, "the union", bitmap.Union(x, y), slices.Concat(a, b))
		expect(t, "the builder", builder.Take(), slices.Concat(a, b))
		expect(t, "the difference", x.Without(y), slices.Collect(maps.Keys(onlyA)))
		expect(t, "an operand", x, a)
	})
}

func TestTheStoredBytes(t *testing.T) {
	set := setOf([]uint32{999_999, 0, 9})
	if got := set.Packed(); !bytes.Equal(got, []byte{0, 0, 0, 0, 0, 9, 0x0F, 0x42, 0x3F}) {
		t.Errorf("the list is %x", got)
	}
	if got := set.Live(bitmap.MaxList - 3); len(got) != 9 {
		t.Errorf("with just enough room, the list has %d bytes", len(got))
	}
	if got := set.Live(bitmap.MaxList - 2); len(got) != 125_000 || got[0] != 0x80 || got[1] != 0x40 || got[124_999] != 0x01 {
		t.Error("the plain bitmap is not in the order of SETBIT")
	}
	var half []uint32
	for position := uint32(0); position < bitmap.Size; position += 2 {
		half = append(half, position)
	}
	for want, list := range map[int][]uint32{bitmap.PlainBytes: half, 8208: half[:30_000]} {
		packed := setOf(list).Packed()
		if expect(t, "every other position", decode(t, packed), list); len(packed) != want {
			t.Errorf("%d members pack to %d bytes, want %d", len(list), len(packed), want)
		}
	}
}

func TestDamagedBytesAreRefused(t *testing.T) {
	var list []uint32
	for position := range uint32(500) {
		list = append(list, 3*position)
	}
	roaring := setOf(list).Packed()
	for name, encoded := range map[string][]byte{
		"a list cut short":     {0, 0, 1, 0},
		"a list out of order":  {0, 0, 2, 0, 0, 1},
		"a repeat":             {0, 0, 1, 0, 0, 1},
		"past the segment":     {0x0F, 0x42, 0x40},
		"text":                 []byte("hello"),
		"Roaring cut short":    roaring[:len(roaring)-1],
		"Roaring with a trail": append(slices.Clone(roaring), 0),
	} {
		if _, err := bitmap.Decode(encoded); err == nil {
			t.Errorf("%s was read", name)
		}
	}
}
