package analysis

import (
	"context"
	"strconv"
	"strings"

	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/service/table"
)

// NarrowingRequest asks for a count, and how each of its conditions changes it.
type NarrowingRequest CountRequest

// NarrowingResult is the count of a query after each of its outermost terms.
type NarrowingResult struct {
	Steps []NarrowingStep `json:"steps"`
	CountResult
}

// NarrowingStep is the users who match the terms up to one.
type NarrowingStep struct {
	Term string `json:"term"`
	// Operator joins the term to those before it. The first has none.
	Operator query.Operator `json:"operator,omitempty"`
	Number
	// Share is of the result's Total.
	Share *float64 `json:"share"`
}

func (r NarrowingRequest) value() Request { return r }

// Narrowing counts the users of a query's first term, of its first two, and so on.
func (s *Service) Narrowing(ctx context.Context, request NarrowingRequest) (*NarrowingResult, error) {
	q, err := s.Begin(ctx, request.Scope)
	if err != nil {
		return nil, err
	}
	of, err := q.parse(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	leading := q.LeadingTerms(of)
	steps := make([]NarrowingStep, len(leading))
	for i, soFar := range leading {
		if steps[i].Term = soFar.Expr.String(); i > 0 {
			group := of.Expr.(query.Group)
			steps[i].Term, steps[i].Operator = group.Terms[i].String(), group.Operator
			if _, inner := group.Terms[i].(query.Group); inner {
				steps[i].Term = "(" + steps[i].Term + ")" // else "and a or b" would read as another query
			}
		}
		q.askOver(&steps[i].Number, soFar, q.days)
	}
	count, err := q.count(ctx, of)
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		steps[i].Share = Ratio(step.Count, count.Total)
	}
	return &NarrowingResult{Steps: steps, CountResult: *count}, nil
}

// Table implements Result.
func (r *NarrowingResult) Table() table.Table {
	t := table.Headed("operator", "term", "count", "share", "state")
	for _, step := range r.Steps {
		t.Add(table.Text(string(step.Operator)), table.Text(step.Term), step.cell(), table.Maybe(table.Rate, step.Share), step.State.cell())
	}
	return t
}

func (r *NarrowingResult) lead(q *Question) Lead {
	lead := r.CountResult.lead(q)
	if len(r.Steps) > 1 {
		var rows []Figure
		for i, step := range firstFew(r.Steps, mostRows) {
			rows = append(rows, q.figure(message.Text(strings.TrimSpace(string(step.Operator)+" "+step.Term)), CountForm, step.Number))
			rows[i].key = strconv.Itoa(i)
		}
		lead.addRows(rows, len(r.Steps))
	}
	return lead
}
