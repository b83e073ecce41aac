// Package admin looks after what a store holds: the settings of names, saved audiences and formulas,
// deleting, checking, backup and restore.
package admin

import (
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/write"
)

// Service administers one store.
type Service struct {
	*backend.Backend
	Analyses *analysis.Service
	Writes   *write.Service
}
