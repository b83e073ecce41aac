package analysis

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
)

// parse reads a query that the analysis cannot do without.
func (q *Question) parse(ctx context.Context, field, text string) (*compile.Query, error) {
	if strings.TrimSpace(text) == "" {
		return nil, fault.Invalid(field, "%s is needed: a query, such as the name of an event", message.Field(field))
	}
	return q.Parse(ctx, field, text)
}

// parseAll reads a repeated parameter, of which blank ones do not count, and at least one is needed.
func (q *Question) parseAll(ctx context.Context, field string, texts []string,
	parse func(ctx context.Context, field, text string) (*compile.Query, error),
) ([]*compile.Query, error) {
	if texts = input.NonBlank(texts); len(texts) == 0 {
		texts = []string{""}
	}
	queries := make([]*compile.Query, len(texts))
	for i, text := range texts {
		var err error
		if queries[i], err = parse(ctx, field, text); err != nil {
			return nil, input.AtIndex(i, err)
		}
	}
	return queries, nil
}

// parseDated reads a query that is to be followed through time.
func (q *Question) parseDated(ctx context.Context, field, text string) (*compile.Query, error) {
	parsed, err := q.parse(ctx, field, text)
	if err == nil && !q.dated(parsed) {
		err = errNoEvent(field, parsed)
	}
	return parsed, err
}

// dated reports whether a query, narrowed by where, has an event in it.
func (q *Question) dated(of *compile.Query) bool {
	return of.HasEvent() || q.where != nil && q.where.HasEvent()
}

// parseFramed reads a query that must change from one period to the next.
func (q *Question) parseFramed(ctx context.Context, field, text string) (*compile.Query, error) {
	parsed, err := q.parse(ctx, field, text)
	if err != nil {
		return nil, err
	}
	return parsed, checkFramed(field, parsed)
}

func checkFramed(field string, of *compile.Query) error {
	switch {
	case !of.HasEvent():
		return errNoEvent(field, of)
	case !of.Framed():
		return fault.InField(field, fault.At(1, "%s is the same in every period; name an event without a fixed period", of.Expr))
	}
	return nil
}

func errNoEvent(field string, of *compile.Query) error {
	return fault.InField(field, fault.At(1,
		"%s has no event in it, and tags and dimensions have only today's values; add one, as in signin and …", of.Expr))
}
