package analysis

import (
	"net/url"

	"github.com/go-playground/form/v4"

	"rollcall/service/fault"
	"rollcall/service/table"
)

// Request is the parameters of one analysis, as they were typed.
type Request interface {
	// value returns its receiver, by which Unwrap finds the request behind a pointer.
	value() Request
}

// Unwrap returns the request itself, given a pointer to it or a struct that embeds it.
func Unwrap(request Request) Request { return request.value() }

// Result is the answer of any analysis.
type Result interface {
	// Table is the answer as rows, for CSV and for terminals.
	Table() table.Table
	// Summary is what all results have in common.
	Summary() Outcome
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
