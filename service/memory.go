package service

import "time"

// MemoryRequest asks what the keys cost.
type MemoryRequest struct {
	Match string `form:"match,omitempty" placeholder:"GLOB" help:"Only the keys that match this pattern, such as '*signin'."`
}

// MemoryResult is the keys in groups, largest first.
type MemoryResult struct {
	Groups   []KeyGroup `json:"groups"`
	Findings []Finding  `json:"findings"`
	Keys     int64      `json:"keys"`
	Bytes    int64      `json:"bytes"`
	Outcome
}

// KeyGroup is the keys of one name, or of one part of Rollcall's bookkeeping.
type KeyGroup struct {
	Pattern string `json:"pattern"`
	// Name and Kind are those of the catalog. For bookkeeping Kind is empty, and
	// Name is words such as "id dictionary".
	Name  string `json:"name"`
	Kind  Kind   `json:"kind,omitempty"`
	Keys  int64  `json:"keys"`
	Bytes int64  `json:"bytes"`
	// Expiring counts the keys with a TTL. The first goes at NextExpiry, the last at LastExpiry.
	Expiring   int64      `json:"expiring"`
	NextExpiry *time.Time `json:"next_expiry"`
	LastExpiry *time.Time `json:"last_expiry"`
	// Lifetime says in words how long the keys are kept, and why.
	Lifetime string `json:"lifetime"`
	// PlainBytes and SetBytes estimate the same users as plain bitmaps and as
	// Redis sets. They are nil for bookkeeping.
	PlainBytes *int64 `json:"plain_bytes"`
	SetBytes   *int64 `json:"set_bytes"`
}

// Finding is something about the keys or the server that deserves attention.
type Finding struct {
	Kind    string `json:"kind"`
	Pattern string `json:"pattern"`
	Key     string `json:"key"`
	Message string `json:"message"`
}
