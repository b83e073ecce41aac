package service

import (
	"context"
	"net/url"

	"github.com/go-playground/form/v4"

	"rollcall/service/fault"
	"rollcall/service/table"
)

// Request is the parameters of one analysis, as they were typed.
type Request interface {
	run(context.Context, *Service) (Result, error)
}

// Result is the answer of any analysis.
type Result interface {
	// Table is the answer as rows, for CSV and for terminals.
	Table() table.Table
	// Summary is what all results have in common.
	Summary() Outcome
}

// Analysis is one kind of question.
type Analysis struct {
	// Name is its command, and its route under /api/v1.
	Name string
	// New returns a pointer to an empty request.
	New func() Request
	// NewResult returns a pointer to an empty result, of the type that Run gives.
	NewResult func() Result
	// Totals says that it counts users and names none, so it can be saved and shared.
	Totals bool
	// NamesUsers says that it is about single users, which a viewer may not see.
	NamesUsers bool
}

// Analyses lists every kind of question.
func Analyses() []Analysis {
	return []Analysis{
		{"count", func() Request { return new(CountRequest) }, func() Result { return new(CountResult) }, true, false},
		{"narrowing", func() Request { return new(NarrowingRequest) }, func() Result { return new(NarrowingResult) }, true, false},
		{"overlap", func() Request { return new(OverlapRequest) }, func() Result { return new(OverlapResult) }, true, false},
		{"overview", func() Request { return new(OverviewRequest) }, func() Result { return new(OverviewResult) }, true, false},
		{"trend", func() Request { return new(TrendRequest) }, func() Result { return new(TrendResult) }, true, false},
		{"retention", func() Request { return new(RetentionRequest) }, func() Result { return new(RetentionResult) }, true, false},
		{"breakdown", func() Request { return new(BreakdownRequest) }, func() Result { return new(BreakdownResult) }, true, false},
		{"funnel", func() Request { return new(FunnelRequest) }, func() Result { return new(FunnelResult) }, true, false},
		{"lifecycle", func() Request { return new(LifecycleRequest) }, func() Result { return new(LifecycleResult) }, true, false},
		{"stickiness", func() Request { return new(StickinessRequest) }, func() Result { return new(Distribution) }, true, false},
		{"streaks", func() Request { return new(StreaksRequest) }, func() Result { return new(Distribution) }, true, false},
		{"members", func() Request { return new(MembersRequest) }, func() Result { return new(MembersResult) }, false, true},
		{"user", func() Request { return new(UserRequest) }, func() Result { return new(UserResult) }, false, true},
		{"memory", func() Request { return new(MemoryRequest) }, func() Result { return new(MemoryResult) }, false, false},
		{"calculator", func() Request { return new(CalculatorRequest) }, func() Result { return new(CalculatorResult) }, false, false},
		{"catalog", func() Request { return new(CatalogRequest) }, func() Result { return new(CatalogResult) }, false, false},
		{"inventory", func() Request { return new(InventoryRequest) }, func() Result { return new(InventoryResult) }, false, false},
	}
}

// Run answers a request of any analysis. The result is nil on an error.
func (s *Service) Run(ctx context.Context, request Request) (Result, error) {
	result, err := request.run(ctx, s)
	if err != nil {
		return nil, err
	}
	return result, nil
}

var (
	paramDecoder = form.NewDecoder()
	paramEncoder = form.NewEncoder()
)

// Bind fills a request, given as a pointer, from the parameters of a URL.
func Bind[Pointer any](request Pointer, params url.Values) error {
	if err := paramDecoder.Decode(request, params); err != nil {
		return fault.New(fault.InvalidInput, "the parameters cannot be read: %w", err)
	}
	return nil
}

// Params is the inverse of Bind. It leaves out empty parameters.
func Params(request Request) url.Values {
	params, _ := paramEncoder.Encode(request) // fails only on types that no request has
	return params
}
