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

// TypedName is the event, tag, dimension, audience or formula that a person means by what they typed or pasted. Spaces around it
// are dropped, unless something is stored under the name with them.
func (s *Service) TypedName(ctx context.Context, typed string) (string, error) {
	return s.backend.TypedName(ctx, typed)
}
