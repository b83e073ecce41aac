package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Split is the parameters that split an analysis by the values of a dimension or a property.
type Split struct {
	By  string `form:"by,omitempty" placeholder:"DIMENSION" help:"Split by the values of this dimension, or of a property in braces: {platform}."`
	Top string `form:"top,omitempty" placeholder:"N" help:"With by: keep the values that have the most users. Default: 50."`
	// Only is a pointer so that a Split can be compared.
	Only *[]string `form:"only,omitempty" placeholder:"VALUE" help:"With by: show just this value, or '(no value)'. Repeat it for up to 100."`
}

const (
	usualGroups = 50
	maxGroups   = 1_000
)

// group is the users with one value of a dimension, or the occurrences with one value of a property, or those with
// none if the value is nil. The zero group is everyone.
type group struct {
	dimension *compile.Dimension
	property  string
	value     *string
}

// with lists a group like this one for each value, and last the one with none.
func (g group) with(values []string) []group {
	groups := slices.Repeat([]group{g}, len(values)+1)
	for i := range values {
		groups[i].value = &values[i]
	}
	return groups
}

// name is that of the group's dimension or property.
func (g group) name() string {
	if g.dimension != nil {
		return g.dimension.Name
	}
	return g.property
}

// by is what the group is one of, as a result names it. It is empty for everyone.
func (g group) by() string {
	switch {
	case g.dimension != nil:
		return g.dimension.Name
	case g.property != "":
		return query.PrintProperty(g.property)
	}
	return ""
}

func (q *Question) among(set compile.Set, g group) compile.Set {
	if g.dimension == nil {
		return set
	}
	return q.Among(set, g.dimension, g.value)
}

// expr is the users of a dimension's group as a query, and nil for any other.
func (g group) expr() query.Expr {
	switch {
	case g.dimension == nil:
		return nil
	case g.value == nil:
		return query.Not{X: query.Has{Dimension: g.dimension.Name}}
	}
	return query.Match{Dimension: g.dimension.Name, Values: []query.Value{{Text: *g.value}}}
}

// filtered is a subject with only the occurrences of those of some groups that are a property's.
func (q *Question) filtered(ctx context.Context, s subject, groups ...group) (subject, error) {
	var choices []compile.Choice
	for _, g := range groups {
		if g.property != "" {
			choices = append(choices, compile.Choice{Property: g.property, Value: g.value})
		}
	}
	if len(choices) == 0 {
		return s, nil
	}
	return q.rewrite(ctx, s, q.Split(ctx, "by", choices...))
}

// propertyIn reads a property in braces. It is empty for any other text, and for a dimension that is named so.
func (q *Question) propertyIn(ctx context.Context, by string) (string, error) {
	property, braced := query.ParseProperty(by)
	if !braced && strings.Trim(by, "{｛ ｝}") != "" {
		return "", nil
	}
	if record, err := q.Record(ctx, by); err != nil || record != nil && record.Kind == store.Dimension {
		return "", err
	}
	if property == "" {
		return "", fault.Invalid("by", "%s needs the name of a property between the braces, as in {platform}", message.Field("by"))
	}
	return property, nil
}

// groupsBy lists every group of a dimension, or of a property in the events of some queries that are asked over some days.
func (q *Question) groupsBy(ctx context.Context, by string, days period.Range, queries []*compile.Query) ([]group, error) {
	property, err := q.propertyIn(ctx, by)
	if err != nil {
		return nil, err
	}
	if property != "" {
		values, err := q.SplitValues(ctx, "by", property, days, queries...)
		return group{property: property}.with(values), err
	}
	dimension, err := q.Dimension(ctx, "by", by)
	if err != nil {
		return nil, q.explainProperty(by, queries, err)
	}
	q.splitBy = append(q.splitBy, dimension.Name)
	return group{dimension: dimension}.with(dimension.Values), nil
}

// explainProperty improves the mistake of a property that was given without its braces.
func (q *Question) explainProperty(by string, queries []*compile.Query, mistake error) error {
	if fault.From(mistake).Code.BadInput() && slices.ContainsFunc(queries, func(of *compile.Query) bool { return of.HasProperty(by) }) {
		return fault.Invalid("by", "%s is a property, not a dimension; write it in braces: %s", query.Quote(by), group{property: by}.by())
	}
	return mistake
}

// groups returns the groups that a split of some subjects asks for, or none without one. They are asked over some days, a
// unit at a time. If there are too many values and none are chosen, a first question ranks them. The main question then
// finds their bitmaps in the cache.
func (q *Question) groups(ctx context.Context, split Split, days period.Range, unit period.Unit, subjects ...subject) ([]group, error) {
	top, err := input.Whole("top", split.Top, usualGroups, 1, maxGroups)
	if err != nil {
		return nil, err
	}
	by, only, cut := strings.TrimSpace(split.By), split.Chosen(), strings.TrimSpace(split.Top) != ""
	if by == "" {
		if cut {
			q.Remark(unsplitWords("top"))
		}
		if len(only) > 0 {
			q.Remark(unsplitWords("only"))
		}
		return nil, nil
	}
	var queries []*compile.Query
	for _, s := range subjects {
		if queries = append(queries, s.queries()...); s.expr() == nil {
			return nil, errConstant("by", s)
		}
	}
	all, err := q.groupsBy(ctx, by, days, queries)
	if err == nil && len(only) > 0 {
		if cut {
			q.Remark(message.New("%s is not used, because %s chooses the values.", message.Field("top"), message.Field("only")))
		}
		return q.chosenGroups(ctx, only, all, queries)
	}
	if err != nil || len(all) <= top {
		return all, err
	}
	ranking, err := q.rankValues(ctx, by, queries, unit, subjects[0].metric)
	if err != nil {
		return nil, err
	}
	if name := all[0].by(); len(ranking.Rows) > top {
		if all[0].dimension != nil {
			name = query.Quote(name)
		}
		q.Remark(q.topWords(top, len(ranking.Rows), name, subjects[0].metric))
	}
	var groups []group
	for _, row := range ranking.Rows[:min(top, len(ranking.Rows))] {
		groups = append(groups, group{all[0].dimension, all[0].property, row.Values[0]})
	}
	return groups, nil
}

func unsplitWords(field string) message.Message {
	return message.New("%s is not used, because nothing is split: it goes with %s.", message.Field(field), message.Field("by"))
}

// topWords says which of all the values a split has kept, by a metric or, if that is nil, by users. It opens no
// saved formula to one who may not see ids, since it may have some.
func (q *Question) topWords(top, all int, name string, m *compile.Metric) message.Message {
	if m == nil {
		return message.New("These are the %d values of %s with the most users, of %d.", top, name, all)
	}
	ranking := rankingOf(m).String()
	if typed := m.Expr.String(); q.NoIDs && typed != m.Opened.String() {
		if !m.Linear() {
			return message.New("These are the %d values of %s with the highest first term of %s, of %d.", top, name, typed, all)
		}
		ranking = typed
	}
	return message.New("These are the %d values of %s with the highest %s, of %d.", top, name, ranking, all)
}

func errConstant(field string, s subject) error {
	return fault.Invalid(field, "%s is the same for all users, so it cannot be split; add a users(…), times(…) or sum(…, …)", s.String())
}

// rankValues breaks down the users who match any of some queries in some unit of the question's days, in a question of
// its own. They are ranked as rankingOf says of a metric, unless that is nil.
func (q *Question) rankValues(ctx context.Context, by string, queries []*compile.Query, unit period.Unit, metric *compile.Metric) (*BreakdownResult, error) {
	ranking, err := q.service.Begin(WithoutWho(ctx), Scope{From: q.days.From.String(), To: q.days.To.String()})
	if err != nil {
		return nil, err
	}
	ranking.NoIDs = false // what was typed has been checked, and a saved formula may have them
	anyone := make([]query.Expr, len(queries))
	for i, of := range queries {
		anyone[i] = inAny(of, unit)
	}
	b := breakdown{Question: ranking, by: []string{by}}
	b.of.users, err = ranking.Bind(ctx, "q", query.Join(query.Or, anyone...))
	if err == nil && q.where != nil {
		ranking.where, err = ranking.Bind(ctx, "where", q.where.Expr)
	}
	if err == nil && metric != nil {
		b.of.metric, err = ranking.Compiler.BindMetric(ctx, "metric", rankingOf(metric))
	}
	if err != nil {
		return nil, err
	}
	return b.answerRows(ctx)
}

// name is what a result calls the dimension or the property of a split that has some groups. It is empty without a split.
func (s Split) name(groups []group) string {
	if len(groups) > 0 {
		return groups[0].by()
	}
	return strings.TrimSpace(s.By)
}

// shownGroups sorts the groups of a split by their users. It drops those that have none, unless they were chosen.
func shownGroups[T any](split Split, groups []T, users func(T) int64) []T {
	if len(split.Chosen()) == 0 {
		groups = slices.DeleteFunc(groups, func(g T) bool { return users(g) == 0 })
	}
	slices.SortStableFunc(groups, func(a, b T) int { return cmp.Compare(users(b), users(a)) })
	return groups
}
