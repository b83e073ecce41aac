package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
)

func BenchmarkAndCount(b *testing.B) {
	for _, length := range []int{72, 2120, 8192, 131072} {
		random := rand.New(rand.NewPCG(1, 2))
		x, y := randomBitmap(random, length, 0.25), randomBitmap(random, length, 0.25)
		_, want := model(x, y, func(a, b bool) bool { return a && b })
		measure := func(name string, count func() int) {
			b.Run(fmt.Sprintf("%dB/%s", length, name), func(b *testing.B) {
				b.SetBytes(int64(2 * length))
				for b.Loop() {
					if got := count(); got != want {
						b.Fatalf("counted %d, want %d", got, want)
					}
				}
			})
		}
		for _, set := range supported() {
			measure(set.String(), func() int { return set.andCount(x, y) })
		}
		roaringX, roaringY := toRoaring(x), toRoaring(y)
		measure("roaring", func() int { return int(roaringX.AndCardinality(roaringY)) })
	}
}

func toRoaring(bitmap []byte) *roaring.Bitmap {
	set := roaring.New()
	for i := range 8 * len(bitmap) {
		if bitmap[i/8]>>(i%8)&1 == 1 {
			set.AddInt(i)
		}
	}
	return set
}
