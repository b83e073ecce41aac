package service

import (
	"context"

	"rollcall/service/internal/analysis"
)

// SearchRequest asks for the names, families and values that hold every word of a text, in any letter case and width.
type SearchRequest = analysis.SearchRequest

// SearchResult has the best matches first.
type SearchResult = analysis.SearchResult

// Search finds up to 20 names of each kind, families, and values of each dimension. Unlike Catalog, it does not read the
// record of every name.
func (s *Service) Search(ctx context.Context, request SearchRequest) (*SearchResult, error) {
	return s.analyses.Search(ctx, request)
}

// Kept is how far the stored days of an event have its times, or one of its amounts or properties.
type Kept = analysis.Kept

// Pages is what Rollcall's own pages ask of a store. It is of no use to others.
func (s *Service) Pages() analysis.Pages { return analysis.PagesOf(s.analyses) }
