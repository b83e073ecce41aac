package analysis

import "context"

// ContainsRequest asks whether one user matches a query.
type ContainsRequest struct {
	Query string `form:"q,omitempty"`
	User  string `form:"user,omitempty"`
	Scope
}

// ContainsResult has no answer when the state is Missing.
type ContainsResult struct {
	Contains *bool `json:"contains"`
	Outcome
}

// Contains tests one user. A name that has not been written yet is empty, with a note.
func (s *Service) Contains(ctx context.Context, request ContainsRequest) (*ContainsResult, error) {
	q, err := s.beginFor(ctx, "user", request.User, request.Scope, onlyTo)
	if err != nil {
		return nil, err
	}
	of, err := q.parse(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	var found Number
	q.askOver(&found, of, q.days)
	result := &ContainsResult{}
	if result.Outcome, err = q.answer(ctx); result.State != Missing {
		result.Contains = new(OrZero(found.Count) == 1)
	}
	return result, err
}
