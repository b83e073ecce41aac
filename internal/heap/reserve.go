package heap

import (
	"math"
	"runtime/debug"
	"slices"
	"sync"
)

// The first touch of a page costs more than filling it from Redis, so a server has that done ahead of need. Its heap is grown by
// address space that is asked for as huge pages and freed untouched. Go then allocates from there, lowest address first.
// Huge pages alone are no gain: on a virtual machine that hands free memory back to its host, their first touch is the slower.

const (
	// largeBytes is the least that is worth touching.
	largeBytes = 24 << 20
	// A reserve reaches to the limit on memory, but is at most mostReserved, and usualReserve where there is no limit.
	// Go's records of it take about a thousandth of its size.
	usualReserve = 1 << 30
	mostReserved = 8 << 30
	// pieceBytes is small because Go clears the whole of an allocation if any of it was used before.
	pieceBytes = 8 << 20
)

// reserve is address space that belongs to Go's heap.
type reserve struct {
	// pieces has their addresses in ascending order. As numbers, they do not keep the memory from being used again.
	pieces []uintptr
	// below is the size of the heap before it had the reserve.
	below int64
}

var theReserve = sync.OnceValue(func() reserve {
	size := debug.SetMemoryLimit(-1)
	if size == math.MaxInt64 {
		size = usualReserve
	}
	return newReserve(min(mostReserved, size-measure(usedMetric)))
})

func newReserve(size int64) reserve {
	r := reserve{below: measure(usedMetric)}
	if size = grantable(size); size < pieceBytes {
		return r
	}
	// Collections would take the pieces for live memory.
	percent := debug.SetGCPercent(-1)
	pieces := make([][]byte, size/pieceBytes)
	for i := range pieces {
		pieces[i] = make([]byte, pieceBytes)
		r.pieces = append(r.pieces, adviseHuge(pieces[i]))
	}
	clear(pieces)
	// Go need not clear pages that it has given back to the system, and does not count them against its limit.
	debug.FreeOSMemory()
	debug.SetGCPercent(percent)
	slices.Sort(r.pieces)
	return r
}

// Touch has the system provide the pages of the heap's next bytes now, and not when they are first used. Go believes
// that it has given them back, so it leaves them alone. Before each step Touch calls wait, and stops at its error.
// It does nothing for a few megabytes, nor on other systems than Linux from 5.14 on.
func Touch(bytes int64, wait func() error) error {
	if bytes < largeBytes {
		return nil
	}
	if err := wait(); err != nil {
		return err
	}
	return theReserve().touch(bytes, wait)
}

func (r reserve) touch(bytes int64, wait func() error) error {
	steps := (max(0, measure(usedMetric)-r.below) + bytes) / pieceBytes
	for _, piece := range r.pieces[:min(int64(len(r.pieces)), steps)] {
		if err := wait(); err != nil {
			return err
		}
		populate(piece, pieceBytes)
	}
	return nil
}
