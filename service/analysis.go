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
}

// Analyses lists every kind of question.
func Analyses() []Analysis {
	return []Analysis{
		{"count", func() Request { return new(CountRequest) }},
		{"narrowing", func() Request { return new(NarrowingRequest) }},
		{"overlap", func() Request { return new(OverlapRequest) }},
		{"overview", func() Request { return new(OverviewRequest) }},
		{"trend", func() Request { return new(TrendRequest) }},
		{"retention", func() Request { return new(RetentionRequest) }},
		{"breakdown", func() Request { return new(BreakdownRequest) }},
		{"funnel", func() Request { return new(FunnelRequest) }},
		{"lifecycle", func() Request { return new(LifecycleRequest) }},
		{"stickiness", func() Request { return new(StickinessRequest) }},
		{"streaks", func() Request { return new(StreaksRequest) }},
		{"members", func() Request { return new(MembersRequest) }},
		{"user", func() Request { return new(UserRequest) }},
		{"memory", func() Request { return new(MemoryRequest) }},
		{"calculator", func() Request { return new(CalculatorRequest) }},
		{"catalog", func() Request { return new(CatalogRequest) }},
		{"inventory", func() Request { return new(InventoryRequest) }},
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
