package store

import "rollcall/service/internal/bitmap"

// Offset is a user's place in every set.
type Offset uint64

// Segment numbers a run of bitmap.Size offsets.
type Segment uint32

// Split returns the offset's segment, and its position there.
func (o Offset) Split() (Segment, uint32) {
	return Segment(o / bitmap.Size), uint32(o % bitmap.Size)
}

// Offset is the inverse of Offset.Split.
func (s Segment) Offset(position uint32) Offset { return Offset(s)*bitmap.Size + Offset(position) }
