// Package heap fits Go's memory to a process that caches bitmaps.
package heap

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// workingBytes is what a busy server needs beside its cache, and garbageBytes what it may waste.
	workingBytes = 200_000_000
	garbageBytes = 100_000_000
	heapInterval = 250 * time.Millisecond
)

// heapLimit rises with a live heap that is larger than expected, as in an import of
// many text ids. Under a limit that it cannot meet, the collector would run without pause.
func heapLimit(cacheBytes, liveBytes int64) int64 {
	usual := min(cacheBytes, 1<<60) + workingBytes
	return usual + garbageBytes + 2*max(0, liveBytes-usual)
}

// Fit keeps a soft limit on memory until ctx ends, unless the user has set one.
// Left alone, Go would let a full cache's process grow to twice its size.
func Fit(ctx context.Context, cacheBytes int64) {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	for tick, set := time.Tick(heapInterval), int64(0); ; {
		// Setting it stops the world.
		if limit := heapLimit(cacheBytes, measure(liveMetric)); limit != set {
			debug.SetMemoryLimit(limit)
			set = limit
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

const (
	liveMetric = "/gc/heap/live:bytes"
	usedMetric = "/memory/classes/heap/objects:bytes"
)

func measure(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
