// Package write changes who is in the store's sets: live writes of events, tags and dimensions, bulk loads,
// and the erasing of a user. A write goes to the dictionary, then to the catalog and then to the data.
package write

import (
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/backend"
)

// Service writes to one store.
type Service struct {
	*backend.Backend
	// Analyses finds the users of a query that is saved as a tag.
	Analyses *analysis.Service
	// Linked, which may be nil, gets a value if it has room when this process has queued a merge.
	Linked chan struct{}
	// requestKey is set by Once.
	requestKey string
}
