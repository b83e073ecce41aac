package compile

import (
	"context"
	"slices"

	"rollcall/service/query"
)

// Rewriting makes the text of another query out of one that is bound.
type Rewriting func(*Query) (query.Expr, error)

// Rewrite binds what a rewriting makes of a query.
func (c *Compiler) Rewrite(ctx context.Context, q *Query, rewriting Rewriting) (*Query, error) {
	expr, err := rewriting(q)
	if err != nil {
		return nil, err
	}
	defer c.allowIDs()()
	return c.Bind(ctx, q.blame.field, expr)
}

// RewriteMetric is Rewrite for the query of each term. Expr and Opened stay as they were.
func (c *Compiler) RewriteMetric(ctx context.Context, m *Metric, rewriting Rewriting) (*Metric, error) {
	rewritten := *m
	rewritten.Terms = slices.Clone(m.Terms)
	for i := range rewritten.Terms {
		term := &rewritten.Terms[i]
		users, err := c.Rewrite(ctx, term.Users, rewriting)
		if err != nil {
			return nil, err
		}
		if term.Users, term.Expr = users, (query.Users{X: users.Expr}); term.Measure != nil {
			term.Measure = &Measure{Expr: query.Measure{X: users.Expr, Amount: term.Measure.Expr.Amount}, Doers: users}
			term.Expr = term.Measure.Expr
		}
	}
	return &rewritten, nil
}

// allowIDs lifts NoIDs for what was not typed by the one who asks, until the function that it returns is called.
func (c *Compiler) allowIDs() (restore func()) {
	before := c.NoIDs
	c.NoIDs = false
	return func() { c.NoIDs = before }
}
