package service

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"rollcall/service/internal/analysis"
)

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
	// Summary says in one sentence what it answers. message.Listed makes a message of it.
	Summary string
	// Examples are command lines, without the name of the program.
	Examples []string
	// Sample returns a pointer to a request that the data of Generate can answer.
	Sample func() Request

	request reflect.Type
	run     func(context.Context, *Service, Request) (Result, error)
}

// Analyses lists every kind of question.
func Analyses() []Analysis { return slices.Clone(registry) }

// Run answers a request of any analysis. The result is nil on an error.
func (s *Service) Run(ctx context.Context, request Request) (Result, error) {
	request = analysis.Unwrap(request)
	for _, a := range registry {
		if a.request == reflect.TypeOf(request) {
			return a.run(ctx, s, request)
		}
	}
	return nil, fmt.Errorf("no analysis is registered for %T", request)
}

// subject is what the answers of an analysis are about. It decides who may see them, and whether they can be saved.
type subject int

const (
	countsUsers subject = iota
	listsUsers
	describesStore
)

// register describes an analysis, whose request and result types are those of its method.
func register[R Request, T any, A interface {
	*T
	Result
}](name string, method func(*Service, context.Context, R) (A, error), about subject, summary string, sample R, examples ...string) Analysis {
	// A pointer has the methods of what it points to, but Go cannot tell that of a type parameter.
	empty := func() Request { return any(new(R)).(Request) }
	return Analysis{
		Name: name, Summary: summary, Examples: examples, Totals: about == countsUsers, NamesUsers: about == listsUsers,
		New:       empty,
		NewResult: func() Result { return A(new(T)) },
		Sample: func() Request {
			request := empty()
			_ = Bind(request, Params(sample)) // a copy that shares no slice; Bind reads whatever Params writes
			return request
		},
		request: reflect.TypeFor[R](),
		run: func(ctx context.Context, s *Service, request Request) (Result, error) {
			result, err := method(s, ctx, request.(R))
			if err != nil {
				return nil, err
			}
			return result, nil
		},
	}
}
