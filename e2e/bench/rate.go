package main

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
)

var rawRate = measurement{"raw-rate", []*dataset{active}, func(ctx context.Context, b *bench) error {
	s := b.sites[active]
	table, err := retention.times(ctx, b, s, s.population, warm)
	if err != nil {
		return err
	}
	operands := 2 * int64(s.cells()) * int64(s.plainBytes())
	var raw float64
	for _, blocks := range []int{1, 2, 16} { // the best size depends on the processor's caches
		took, _ := b.repeat(func(int) (time.Duration, error) { return andCount(operands, blocks), nil })
		raw = max(raw, float64(operands)/took.median().Seconds())
	}
	add := func(work string, rate float64) {
		b.add(rateTable, verdict{}, work, figure(rate/1e9)+" GB", fmt.Sprintf("%.0f%%", 100*rate/raw))
	}
	add("Roaring's and-count on every core, within the processor's cache", raw)
	add("the warm retention table", float64(operands)/table.median().Seconds())
	return nil
}}

// andCount times the intersection of so many bytes of operands, as bitmaps of a few 8 KB blocks.
func andCount(operands int64, blocks int) time.Duration {
	const blockBytes = 8192
	random := func(salt int) *roaring.Bitmap {
		bitmap := roaring.New()
		for n := range 8 * blockBytes * blocks {
			if draw(n, salt, 4) == 0 {
				bitmap.AddInt(n)
			}
		}
		return bitmap
	}
	one, other, cores := random(1), random(2), runtime.GOMAXPROCS(0)
	var workers sync.WaitGroup
	var total atomic.Uint64 // so that no count is optimised away
	began := time.Now()
	for range cores {
		workers.Go(func() {
			var sum uint64
			for done := int64(0); done < operands; done += int64(2 * blockBytes * blocks * cores) {
				sum += one.AndCardinality(other)
			}
			total.Add(sum)
		})
	}
	workers.Wait()
	return time.Since(began)
}
