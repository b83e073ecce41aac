package keyscan

import (
	"cmp"
	"context"
	"slices"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/family"
	"rollcall/service/internal/source"
)

// Key is one key, and where to ask more about it.
type Key struct {
	conn.Weight
	// Family is set once the scan has ended.
	Family *Family
	// Sparse is set for a sparse key.
	Sparse bool

	// totals is set for a key of times, amounts and properties, which is no bitmap.
	totals bool
	redis  source.Redis
	group  family.Group
}

func largerFirst(a, b Key) int {
	return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Key, b.Key))
}

// ranked puts a key among the largest, of which it keeps so many.
func ranked(largest []Key, key Key, most int) []Key {
	if len(largest) == most && largerFirst(key, largest[most-1]) > 0 {
		return largest
	}
	at, _ := slices.BinarySearchFunc(largest, key, largerFirst)
	largest = slices.Insert(largest, at, key)
	return largest[:min(len(largest), most)]
}

// Detail is what a closer look at a key shows.
type Detail struct {
	// Type is as TYPE gives it: "none" if the key has vanished, and empty if it may not be asked.
	Type string
	// Bits is nil for all but bitmaps.
	Bits *Bits
}

// Inspect reads a key as it is now.
func (k Key) Inspect(ctx context.Context) (Detail, error) {
	v, err := open(ctx, k)
	switch {
	case err != nil || v.length == 0 || k.totals:
		return Detail{Type: v.kind}, err
	case k.Family.Own():
		bits, err := v.segment(ctx)
		return Detail{v.kind, bits}, err
	case v.text():
		return Detail{Type: v.kind}, nil
	}
	bits, err := v.bits(ctx)
	return Detail{v.kind, bits}, err
}
