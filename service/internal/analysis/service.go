// Package analysis answers questions, with a file for each kind. An analysis has a request, which
// holds what was typed, and a result. It applies the defaults, validates, and never writes.
package analysis

import (
	"rollcall/service/internal/backend"
)

// Service answers the questions about one store.
type Service struct{ *backend.Backend }

// Pages holds what only Rollcall's own pages ask, apart from the names that are promised to other programs.
type Pages struct{ service *Service }

// PagesOf returns the Pages of a store.
func PagesOf(s *Service) Pages { return Pages{s} }
