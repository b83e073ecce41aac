package analysis

import (
	"context"

	"rollcall/service/internal/compile"
	"rollcall/service/query"
)

// subject is what some numbers are about: the users of a query, a metric, or the metric of a query's users. What it lacks is nil.
type subject struct {
	users  *compile.Query
	metric *compile.Metric
}

// queries lists the query, and then those of the metric's terms. The first is the one whose users a number leads to.
func (s subject) queries() (queries []*compile.Query) {
	if s.users != nil {
		queries = append(queries, s.users)
	}
	if s.metric != nil {
		for _, term := range s.metric.Terms {
			queries = append(queries, term.Users)
		}
	}
	return queries
}

// expr is the first of the queries, or nil for a metric of constants alone.
func (s subject) expr() query.Expr {
	if queries := s.queries(); len(queries) > 0 {
		return queries[0].Expr
	}
	return nil
}

// String is the metric as it was asked, or else the query.
func (s subject) String() string {
	if s.metric != nil {
		return s.metric.Expr.String()
	}
	return s.users.Expr.String()
}

// rewrite puts each of a subject's queries through a rewriting.
func (q *Question) rewrite(ctx context.Context, s subject, rewriting compile.Rewriting) (_ subject, err error) {
	if s.users != nil {
		s.users, err = q.Rewrite(ctx, s.users, rewriting)
	}
	if s.metric != nil && err == nil {
		s.metric, err = q.RewriteMetric(ctx, s.metric, rewriting)
	}
	return s, err
}
