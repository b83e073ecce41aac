package analysis

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/query"
)

// Split is the parameters that split an analysis by the values of a dimension.
type Split struct {
	By  string `form:"by,omitempty" placeholder:"DIMENSION" help:"Split by the values of this dimension."`
	Top string `form:"top,omitempty" placeholder:"N" help:"With by: keep the values that have the most users (default: 50)."`
}

const (
	usualGroups = 50
	maxGroups   = 1_000
)

// group is the users with one value of a dimension, or with none if that is nil.
// The zero group is everyone.
type group struct {
	dimension *compile.Dimension
	value     *string
}

// groupsOf lists a group for each value, and last the one with none.
func groupsOf(dimension *compile.Dimension) []group {
	groups := make([]group, len(dimension.Values), len(dimension.Values)+1)
	for i := range groups {
		groups[i] = group{dimension, &dimension.Values[i]}
	}
	return append(groups, group{dimension: dimension})
}

func (q *Question) among(set compile.Set, g group) compile.Set {
	if g.dimension == nil {
		return set
	}
	return q.Among(set, g.dimension, g.value)
}

// expr is the group as a query, or nil for everyone.
func (g group) expr() query.Expr {
	switch {
	case g.dimension == nil:
		return nil
	case g.value == nil:
		return query.Not{X: query.Has{Dimension: g.dimension.Name}}
	}
	return query.Match{Dimension: g.dimension.Name, Values: []query.Value{{Text: *g.value}}}
}

// groups returns the groups that a split asks for, or none without one. If the dimension has too many
// values, a first question ranks them by their users among the population. The main question then finds
// their bitmaps in the cache.
func (q *Question) groups(ctx context.Context, split Split, population query.Expr) ([]group, error) {
	top, err := input.Whole("top", split.Top, usualGroups, 1, maxGroups)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(split.By) == "" {
		if strings.TrimSpace(split.Top) != "" {
			q.Remark(message.New("%s is not used, because nothing is split: it goes with %s.", message.Field("top"), message.Field("by")))
		}
		return nil, nil
	}
	dimension, err := q.Dimension(ctx, "by", strings.TrimSpace(split.By))
	if err != nil {
		return nil, err
	}
	q.splitBy = []string{dimension.Name}
	if len(dimension.Values) < top { // the users with no value are a group too
		return groupsOf(dimension), nil
	}
	ranking, err := q.rankValues(ctx, population, dimension.Name)
	if err != nil {
		return nil, err
	}
	if len(ranking.Rows) > top {
		q.Remark(message.New("These are the %d values of %s with the most users, of %d.", top, query.Quote(dimension.Name), len(ranking.Rows)))
	}
	var groups []group
	for _, row := range ranking.Rows[:min(top, len(ranking.Rows))] {
		groups = append(groups, group{dimension, row.Values[0]})
	}
	return groups, nil
}

// rankValues breaks a population down by a dimension over the question's days, in a question of its own.
func (q *Question) rankValues(ctx context.Context, population query.Expr, dimension string) (*BreakdownResult, error) {
	ranking, err := q.service.Begin(WithoutWho(ctx), Scope{From: q.days.From.String(), To: q.days.To.String()})
	if err != nil {
		return nil, err
	}
	of, err := ranking.Bind(ctx, "q", population)
	if err != nil {
		return nil, err
	}
	return ranking.breakdown(ctx, of, []string{dimension}, false)
}

// largestFirst sorts groups by their users, and drops those that have none.
func largestFirst[T any](groups []T, users func(T) int64) []T {
	groups = slices.DeleteFunc(groups, func(g T) bool { return users(g) == 0 })
	slices.SortStableFunc(groups, func(a, b T) int { return int(users(b) - users(a)) })
	return groups
}
