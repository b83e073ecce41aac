// Package cache keeps the type of otter's cache out of the types that hold one.
package cache

import (
	"iter"

	"github.com/maypok86/otter/v2"
)

// Cache is what Rollcall uses of *otter.Cache. Go compiles all of a generic type's methods again in every package that can
// reach it through a field, even an unexported one. For otter that is about ten seconds and 10 MB each time, for each
// cache. A field of this type costs nothing.
type Cache[K comparable, V any] interface {
	GetIfPresent(key K) (V, bool)
	GetEntryQuietly(key K) (otter.Entry[K, V], bool)
	Set(key K, value V) (V, bool)
	SetIfAbsent(key K, value V) (V, bool)
	Invalidate(key K) (V, bool)
	InvalidateAll()
	Coldest() iter.Seq[otter.Entry[K, V]]
	GetMaximum() uint64
	WeightedSize() uint64
	CleanUp()
	StopAllGoroutines() bool
}
