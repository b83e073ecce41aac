package service

import (
	"context"
	"regexp"

	"rollcall/service/internal/analysis"
	"rollcall/service/query"
)

// Shortlist is the part of the catalog that one page needs. Its size does not follow the store's.
type Shortlist = analysis.Shortlist

// Shortlist describes the names for a page's menus. Of a kind with many names it has only the shortest, some events
// like each pattern, and those that the queries mention.
func (s *Service) Shortlist(ctx context.Context, mentions []query.Expr, likely ...*regexp.Regexp) (*Shortlist, error) {
	return s.analyses.Shortlist(ctx, mentions, likely...)
}

// SearchRequest asks for the names, families and values that hold every word of a text, in any letter case and width.
type SearchRequest = analysis.SearchRequest

// SearchResult has the best matches first.
type SearchResult = analysis.SearchResult

// Search finds a few names, families and values for a menu.
func (s *Service) Search(ctx context.Context, request SearchRequest) (*SearchResult, error) {
	return s.analyses.Search(ctx, request)
}
