package kernel

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

var operations = []struct {
	name     string
	exported func(dst, a, b []byte)
	run      func(s instructionSet, dst, a, b []byte)
	model    func(a, b bool) bool
}{
	{"And", And, instructionSet.and, func(a, b bool) bool { return a && b }},
	{"Or", Or, instructionSet.or, func(a, b bool) bool { return a || b }},
	{
		"OrAll", func(dst, a, b []byte) { OrAll(dst, [][]byte{a, b}) },
		func(s instructionSet, dst, a, b []byte) { s.orAll(dst, [][]byte{a, b}) }, func(a, b bool) bool { return a || b },
	},
	{"Xor", Xor, instructionSet.xor, func(a, b bool) bool { return a != b }},
	{"AndNot", AndNot, instructionSet.andNot, func(a, b bool) bool { return a && !b }},
}

// model combines two bitmaps a bit at a time, and counts the result.
func model(a, b []byte, keep func(a, b bool) bool) (result []byte, count int) {
	result = make([]byte, len(a))
	for i := range 8 * len(a) {
		if bit := byte(1) << (i % 8); keep(a[i/8]&bit != 0, b[i/8]&bit != 0) {
			result[i/8] |= bit
			count++
		}
	}
	return result, count
}

func randomBitmap(random *rand.Rand, length int, density float64) []byte {
	bitmap := make([]byte, length)
	for i := range 8 * length {
		if random.Float64() < density {
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	return bitmap
}

// padded copies a bitmap to an offset between bytes that would show in a count
// if they were read, and in a comparison if they were written.
func padded(bitmap []byte, offset int) (buffer, inner []byte) {
	buffer = bytes.Repeat([]byte{0xa5}, offset+len(bitmap)+64)
	return buffer, buffer[offset:][:copy(buffer[offset:], bitmap)]
}

// agree holds every implementation to the model, with a, b and dst at the given offsets.
func agree(t rapid.TB, a, b []byte, offsets [3]int) {
	t.Helper()
	_, inA := model(a, b, func(a, _ bool) bool { return a })
	_, inBoth := model(a, b, func(a, b bool) bool { return a && b })
	_, x := padded(a, offsets[0])
	_, y := padded(b, offsets[1])
	for _, set := range supported() {
		if got := set.count(x); got != inA {
			t.Fatalf("%s: Count of %d bytes = %d, want %d", set, len(a), got, inA)
		}
		if got := set.andCount(x, y); got != inBoth {
			t.Fatalf("%s: AndCount of %d bytes = %d, want %d", set, len(a), got, inBoth)
		}
	}
	for _, op := range operations {
		result, _ := model(a, b, op.model)
		for _, set := range supported() {
			for target, name := range []string{"a", "b", "a slice of its own"} {
				var buffers, inner [3][]byte
				before := [3][]byte{a, b, bytes.Repeat([]byte{0x3c}, len(a))}
				for i := range before {
					buffers[i], inner[i] = padded(before[i], offsets[i])
				}
				op.run(set, inner[target], inner[0], inner[1])
				after := before
				after[target] = result
				for i := range after {
					if want, _ := padded(after[i], offsets[i]); !bytes.Equal(buffers[i], want) {
						t.Fatalf("%s: %s of %d bytes into %s left buffer %d as\n%x, want\n%x", set, op.name, len(a), name, i, buffers[i], want)
					}
				}
			}
		}
	}
}

func TestEveryShortLength(t *testing.T) {
	t.Log("implementations:", supported())
	random := rand.New(rand.NewPCG(1, 2))
	for length := range 600 {
		agree(t, randomBitmap(random, length, 0.5), randomBitmap(random, length, 0.5), [3]int{length % 3, length % 5, length % 7})
	}
}

func TestRandomBitmaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.OneOf(rapid.IntRange(0, 20000), rapid.SampledFrom([]int{2120, 8192})).Draw(t, "length")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		density := rapid.SampledFrom([]float64{0.25, 0.5, 0, 0.001, 0.99, 1})
		var offsets [3]int
		for i := range offsets {
			offsets[i] = rapid.IntRange(0, 63).Draw(t, "offset")
		}
		agree(t, randomBitmap(random, length, density.Draw(t, "a")), randomBitmap(random, length, density.Draw(t, "b")), offsets)
	})
}

func TestUnionsOfManyBitmaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.IntRange(0, 700).Draw(t, "length")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		sources, want := make([][]byte, rapid.IntRange(1, 9).Draw(t, "sources")), make([]byte, length)
		for i := range sources {
			sources[i] = randomBitmap(random, length, 0.1)
			want, _ = model(want, sources[i], func(a, b bool) bool { return a || b })
		}
		for _, set := range supported() {
			apart, first := bytes.Repeat([]byte{0xff}, length), bytes.Clone(sources[0])
			set.orAll(apart, sources)
			set.orAll(first, append([][]byte{first}, sources[1:]...))
			if !bytes.Equal(apart, want) || !bytes.Equal(first, want) {
				t.Fatalf("%s: the union is\n%x, and in place\n%x, want\n%x", set, apart, first, want)
			}
		}
	})
}

func TestFullBitmapOverflowsNoSum(t *testing.T) {
	full := bytes.Repeat([]byte{0xff}, 1<<22+33)
	for _, set := range supported() {
		if one, both := set.count(full), set.andCount(full, full); one != 8*len(full) || both != one {
			t.Errorf("%s: Count = %d and AndCount = %d, want %d", set, one, both, 8*len(full))
		}
	}
}

func TestExportedFunctions(t *testing.T) {
	a, b := []byte{0b1100, 0xff}, []byte{0b1010, 0x01}
	for _, op := range operations {
		op.exported(nil, nil, nil)
		got := make([]byte, len(a))
		op.exported(got, a, b)
		if want, _ := model(a, b, op.model); !bytes.Equal(got, want) {
			t.Errorf("%s = %x, want %x", op.name, got, want)
		}
	}
	if got := [...]int{Count(a), AndCount(a, b), Count(nil), AndCount(nil, nil)}; got != [...]int{10, 2, 0, 0} {
		t.Errorf("counts = %v, want 10, 2, 0 and 0", got)
	}
}

func TestUnequalLengthsPanic(t *testing.T) {
	mustPanic := func(name string, call func()) {
		defer func() {
			if recover() == nil {
				t.Errorf("%s took bitmaps of unequal length", name)
			}
		}()
		call()
	}
	long := make([]byte, 128)
	short := long[:64]
	for _, op := range operations {
		mustPanic(op.name, func() { op.exported(short, long, long) })
		mustPanic(op.name, func() { op.exported(long, short, long) })
		mustPanic(op.name, func() { op.exported(long, long, short) })
	}
	mustPanic("AndCount", func() { AndCount(long, short) })
	mustPanic("AndCount", func() { AndCount(short, long) })
}
