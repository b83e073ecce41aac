package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// BreakdownRequest asks how the users of a query divide among values.
type BreakdownRequest struct {
	Query   string   `form:"q,omitempty" arg:"" name:"q" help:"Who to count."`
	By      []string `form:"by,omitempty" sep:"none" placeholder:"DIMENSION" help:"One or two dimensions; name ranks the family in the query, such as page:*."`
	Metric  string   `form:"metric,omitempty" placeholder:"METRIC" help:"A number for each row, such as 'sum(order, revenue)'. The query is then optional, and narrows it."`
	Compare string   `form:"compare,omitempty" placeholder:"previous" help:"previous adds the same number of days before the range."`
	Scope
}

// ByName is the By that ranks the events and tags of a family.
const ByName = "name"

// BreakdownResult is the values that have users, largest first.
type BreakdownResult struct {
	// By has dimensions, ByName, or a property in braces: {platform}.
	By []string `json:"by"`
	// Metric is set if one was asked. Every Number then has a Value, by which the rows are ranked and compared, and its Count
	// is the users of the query, or without one of the metric's first term.
	Metric string         `json:"metric,omitempty"`
	Form   MetricForm     `json:"form,omitempty"`
	Rows   []BreakdownRow `json:"rows"`
	// Users counts each user of the query once.
	Users Number `json:"users"`
	// Previous is Users over PreviousDays, for a comparison.
	Previous     *Number       `json:"previous,omitempty"`
	PreviousDays *period.Range `json:"previous_days,omitempty"`
	// Headline sets the finished days of the range against as many of PreviousDays.
	Headline *Headline `json:"headline,omitempty"`
	Outcome
}

// BreakdownRow is the users with a value for each of By. Nil stands for no value.
type BreakdownRow struct {
	Values []*string `json:"values"`
	Number
	// Share is of the result's Users. A user can be in many names of a family, so those add up to more than 1.
	// With a metric it is of their Value, and nil unless the values of the rows add up to that and none is negative.
	Share    *float64 `json:"share"`
	Previous *Number  `json:"previous,omitempty"`
	// Finished and Comparable are the row over the days of the result's Headline, if those are fewer than the range has.
	Finished   *Number `json:"finished,omitempty"`
	Comparable *Number `json:"comparable,omitempty"`
	// Change is that of the row over the days of the result's Headline. It is left out where they cannot be compared.
	Change *float64 `json:"change,omitempty"`
}

// Name is one of the values as a table or a chart shows it.
func (r BreakdownRow) Name(value int) string { return r.NameWords(value).String() }

func (r BreakdownRequest) value() Request { return r }

// Breakdown counts the users of each value of one or two dimensions, or of each name of a family.
func (s *Service) Breakdown(ctx context.Context, request BreakdownRequest) (*BreakdownResult, error) {
	compared, err := isCompared(request.Compare)
	if err != nil {
		return nil, err
	}
	q, err := s.Begin(ctx, request.Scope)
	if err != nil {
		return nil, err
	}
	of, err := q.parse(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	by, err := q.parseBy(ctx, request.By)
	if err != nil {
		return nil, err
	}
	return q.breakdown(ctx, of, by, compared)
}

// breakdown answers the question with the rows of a query. With compared, each also has the same number of days before the range.
func (q *Question) breakdown(ctx context.Context, of *compile.Query, by []string, compared bool) (*BreakdownResult, error) {
	parts, dimensions, err := q.partsOf(ctx, of, by)
	if err != nil {
		return nil, err
	}
	q.splitBy = by
	result := &BreakdownResult{By: by}
	q.askOver(&result.Users, of, q.days)
	if result.Rows, err = q.askRows(parts, dimensions, q.days); err != nil {
		return nil, err
	}
	c := q.comparer(of)
	if compared {
		askRows := func(days period.Range) ([]BreakdownRow, error) { return q.askRows(parts, dimensions, days) }
		if err := q.askComparison(result, of, c, askRows); err != nil {
			return nil, err
		}
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	if compared {
		result.settleComparison(c)
	}
	result.rank()
	return result, nil
}

// askRows asks for a row for each part and each combination of values, in the same order for any days.
func (q *Question) askRows(parts []part, dimensions []*compile.Dimension, days period.Range) ([]BreakdownRow, error) {
	size := len(parts)
	for _, d := range dimensions {
		if d != nil {
			size *= len(d.Values) + 1
		}
	}
	if err := checkCells(size, message.New("take one dimension, or ones with fewer values")); err != nil {
		return nil, err
	}
	rows := make([]BreakdownRow, 0, size) // so that they stay where they were asked for
	for _, p := range parts {
		whole := q.Over(p.query, compile.Days(days))
		var divide func(set compile.Set, terms []query.Expr, values []*string)
		divide = func(set compile.Set, terms []query.Expr, values []*string) {
			switch values = slices.Clip(values); {
			case len(values) == len(dimensions):
				rows = append(rows, BreakdownRow{Values: values, Number: Number{Who: q.who(days, terms...)}})
				q.ask(&rows[len(rows)-1].Number, set, whole)
			case dimensions[len(values)] == nil:
				divide(set, terms, append(values, &p.name))
			default:
				for _, g := range groupsOf(dimensions[len(values)]) {
					divide(q.Having(set, g.dimension, g.value), append(terms, g.expr()), append(values, g.value))
				}
			}
		}
		divide(q.applyWhere(whole, compile.Days(days)), []query.Expr{q.withWhere(p.query.Expr)}, nil)
	}
	return rows, nil
}

// parseBy takes the dimensions as a repeated parameter, or as one with a comma between them.
func (q *Question) parseBy(ctx context.Context, texts []string) ([]string, error) {
	var by []string
	for _, text := range input.NonBlank(texts) {
		if _, err := q.Bind(ctx, "by", query.Has{Dimension: strings.TrimSpace(text)}); err == nil {
			by = append(by, text)
		} else {
			by = append(by, input.NonBlank(strings.Split(strings.ReplaceAll(text, "，", ","), ","))...)
		}
	}
	for i := range by {
		by[i] = strings.TrimSpace(by[i])
	}
	switch {
	case len(by) == 0 || len(by) > 2:
		return nil, fault.Invalid("by", "%s takes one or two dimensions, or name to rank a family such as page:*", message.Field("by"))
	case len(by) == 2 && by[0] == by[1]:
		return nil, fault.Invalid("by", "%s has %s twice; choose two different dimensions", message.Field("by"), query.Quote(by[0]))
	}
	return by, nil
}

// part is a query for one name of its family, or else the whole query.
type part struct {
	name  string
	query *compile.Query
}

// partsOf returns the queries to divide, and the dimension for each of by; nil stands for ByName.
func (q *Question) partsOf(ctx context.Context, of *compile.Query, by []string) ([]part, []*compile.Dimension, error) {
	var prefixes []string
	query.Walk(of.Expr, func(e query.Expr) bool {
		if family, ok := e.(query.Family); ok && !slices.Contains(prefixes, family.Prefix) {
			prefixes = append(prefixes, family.Prefix)
		}
		return true
	})
	parts, dimensions := []part{{query: of}}, make([]*compile.Dimension, len(by))
	for i, name := range by {
		var err error
		if name == ByName && len(prefixes) == 1 {
			parts, err = q.family(ctx, of.Expr, prefixes[0])
		} else if dimensions[i], err = q.Dimension(ctx, "by", name); name == ByName && err != nil && fault.From(err).Code.BadInput() {
			err = fault.Invalid("by", "to rank by name, the query needs one family, such as page:*, and it has %d", len(prefixes))
		}
		if err != nil {
			return nil, nil, input.AtIndex(i, err)
		}
	}
	return parts, dimensions, nil
}

func (q *Question) family(ctx context.Context, expr query.Expr, prefix string) ([]part, error) {
	records, err := q.Family(ctx, prefix)
	if err != nil {
		return nil, err
	}
	parts := make([]part, len(records))
	for i, record := range records {
		parts[i].name = record.Name
		parts[i].query, err = q.Bind(ctx, "q", query.Replace(expr, func(e query.Expr) query.Expr {
			if family, ok := e.(query.Family); ok {
				return query.Name{At: family.At, Name: record.Name}
			}
			return e
		}))
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// rank keeps the rows that have users, and after them those that had or may have had.
func (r *BreakdownResult) rank() {
	if !r.Users.State.known() {
		r.State, r.Rows = r.Users.State, r.Rows[:0]
	}
	r.Rows = slices.DeleteFunc(r.Rows, func(row BreakdownRow) bool {
		before, now := row.Compared()
		had := row.Previous != nil && OrZero(row.Previous.Count)+OrZero(before.Count)+OrZero(now.Count) > 0
		return row.State != Missing && OrZero(row.Count) == 0 && !had
	})
	slices.SortStableFunc(r.Rows, func(a, b BreakdownRow) int { return cmp.Compare(OrZero(b.Count), OrZero(a.Count)) })
	for i, row := range r.Rows {
		r.Rows[i].Share = Ratio(row.Count, r.Users.Count)
	}
}

// Table implements Result. A comparison of fewer days than the range has adds a column for each of its sides.
func (r *BreakdownResult) Table() table.Table {
	var t table.Table
	for _, name := range r.By {
		if name == ByName {
			t.AddColumns(ByName)
		} else {
			t.AddColumn(message.Text(name))
		}
	}
	t.AddColumns("count", "share", "state")
	if r.Previous != nil {
		t.AddColumns("previous", "previous state")
	}
	if len(r.Rows) > 0 && r.Rows[0].Finished != nil {
		t.AddColumn(message.Sense("column", "count %s", periodWords(r.Headline.Current.Period)))
		t.AddColumn(message.Sense("column", "previous %s", periodWords(r.Headline.Comparable.Period)))
	}
	for _, row := range r.Rows {
		var cells []table.Cell
		for _, value := range row.Values {
			cells = append(cells, valueCell(value))
		}
		cells = append(cells, row.cell(), table.Maybe(table.Rate, row.Share), row.State.cell())
		if row.Previous != nil {
			cells = append(cells, row.Previous.cell(), row.Previous.State.cell())
		}
		if row.Finished != nil {
			cells = append(cells, row.Finished.cell(), row.Comparable.cell())
		}
		t.Add(cells...)
	}
	return t
}
