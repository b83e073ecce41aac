package compile

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// maxAudienceDepth is the most saved audiences that stand inside one another.
const maxAudienceDepth = 20

// bindAudience binds what a saved audience stands for, once however often it is used.
func (c *Compiler) bindAudience(ctx context.Context, record *store.Record, use query.Expr, at blame) (*Query, error) {
	if c.audiences[record] == nil {
		if i := slices.Index(c.opening, record.Name); i >= 0 {
			circle := append(slices.Clone(c.opening[i:]), record.Name)
			return nil, at.errorf("an audience cannot depend on itself: %s", strings.Join(circle, " → "))
		}
		if len(c.opening) == maxAudienceDepth {
			return nil, errTooDeep(at)
		}
		expr, err := query.Parse(record.Query)
		if err != nil {
			return nil, at.errorf("the definition of the audience %s was lost from Redis; save it again", query.Quote(record.Name))
		}
		at.audience, c.opening = record.Name, append(c.opening, record.Name)
		c.audiences[record], err = c.bindWhole(ctx, expr, at)
		if c.opening = c.opening[:len(c.opening)-1]; err != nil {
			delete(c.audiences, record)
			return nil, err
		}
	}
	named := *c.audiences[record]
	if named.fixes {
		named.fixedAudience = record.Name
	}
	if named.Expr, named.nesting = use, named.nesting+1; named.nesting > maxAudienceDepth {
		return nil, errTooDeep(at)
	}
	return &named, nil
}

func errTooDeep(at blame) error {
	return at.errorf("audiences stand more than %d deep inside one another", maxAudienceDepth)
}

// WithoutFirst is the query with each first(x) among its terms replaced by x, also inside saved audiences.
func (q *Query) WithoutFirst() query.Expr {
	if !q.firsts {
		return q.Expr
	}
	group, ok := q.form.(query.Group)
	if !ok {
		return q.parts[0].Expr
	}
	terms := make([]query.Expr, len(q.parts))
	for i, part := range q.parts {
		terms[i] = part.WithoutFirst()
	}
	return query.Join(group.Operator, terms...)
}
