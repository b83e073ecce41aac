package analysis

import (
	"context"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// BreakdownRequest asks how the users of a query divide among values.
type BreakdownRequest struct {
	Query   string   `form:"q,omitempty" arg:"" optional:"" name:"q" help:"Who to count."`
	By      []string `form:"by,omitempty" sep:"none" placeholder:"DIMENSION" help:"One or two dimensions, or properties in braces: {platform}; name ranks the family in the query, such as page:*."`
	Only    []string `form:"only,omitempty" sep:"none" placeholder:"VALUE" help:"Show just this value of the first by, or '(no value)'. Repeat it for up to 100."`
	Metric  string   `form:"metric,omitempty" placeholder:"METRIC" help:"A number for each row, such as 'sum(order, revenue)'. The query is then optional, and narrows it."`
	Compare string   `form:"compare,omitempty" placeholder:"RANGE" help:"Add as many earlier days: previous, week (7 days earlier), year, or the first day of the other range."`
	Scope
}

// ByName is the By that ranks the events and tags of a family.
const ByName = "name"

// BreakdownResult is the values that have users, largest first.
type BreakdownResult struct {
	// By has dimensions, ByName, or a property in braces: {platform}.
	By []string `json:"by"`
	// Limited says that Rows has the chosen values of the first of By, also those without users, and no others.
	// Users and the shares are still of the whole.
	Limited bool `json:"limited,omitempty"`
	// Metric is set if one was asked. Every Number then has a Value, by which the rows are ranked and compared, and its Count
	// is the users of the query, or without one of the metric's first term. Those are not counted past 100 possible rows.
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
	// Finished and Comparable are the row over the days of the result's Headline, if those are fewer than either range has.
	Finished   *Number `json:"finished,omitempty"`
	Comparable *Number `json:"comparable,omitempty"`
	// Change is that of the row over the days of the result's Headline. It is left out where they cannot be compared.
	Change *float64 `json:"change,omitempty"`
}

// Name is one of the values as a table or a chart shows it.
func (r BreakdownRow) Name(value int) string { return r.NameWords(value).String() }

func (r BreakdownRequest) value() Request { return r }

// Breakdown counts the users, or works out a metric, for each value of one or two dimensions or properties, or for each name of a family.
func (s *Service) Breakdown(ctx context.Context, request BreakdownRequest) (_ *BreakdownResult, err error) {
	var b breakdown
	if b.Question, err = s.Begin(ctx, request.Scope); err != nil {
		return nil, err
	}
	if b.against, err = b.parseBaseline(request.Compare, period.Daily); err != nil {
		return nil, err
	}
	if err := b.bind(ctx, request); err != nil {
		return nil, err
	}
	return b.answerRows(ctx)
}

// answerRows answers a breakdown that is bound.
func (b *breakdown) answerRows(ctx context.Context) (_ *BreakdownResult, err error) {
	if err := b.layOutParts(ctx); err != nil {
		return nil, err
	}
	result := &BreakdownResult{By: b.by, Limited: len(b.only) > 0}
	if b.of.metric != nil {
		result.Metric, result.Form = b.of.String(), formOf(b.of.metric)
	}
	result.Rows = b.askRows(&result.Users, b.days)
	c := b.comparer(b.of.queries()...)
	if b.against.compares() {
		b.askComparison(result, c)
	}
	if result.Outcome, err = b.answer(ctx); err != nil {
		return nil, err
	}
	if b.against.compares() {
		result.Compared = b.against.comparison(b.days)
		result.settleComparison(c)
	}
	b.rank(result)
	return result, nil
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
	if r.Metric != "" {
		t.AddColumns("value")
	}
	t.AddColumns("count", "share", "state")
	if r.Previous != nil && r.Compared.Adjoins() {
		t.AddColumns("previous", "previous state")
	} else if r.Previous != nil {
		t.AddColumn(r.columnOver(*r.PreviousDays))
		t.AddColumn(message.Sense("column", "state %s", r.PreviousDays.Words()))
	}
	if len(r.Rows) > 0 && r.Rows[0].Finished != nil {
		t.AddColumn(r.columnOver(r.Headline.Current.Days))
		if earlier := r.Headline.Comparable.Days; r.Compared.Adjoins() {
			t.AddColumn(message.Sense("column", "previous %s", earlier.Words()))
		} else {
			t.AddColumn(r.columnOver(earlier))
		}
	}
	for _, row := range r.Rows {
		var cells []table.Cell
		for _, value := range row.Values {
			cells = append(cells, valueCell(value))
		}
		if r.Metric != "" {
			cells = append(cells, row.Value.Cell())
		}
		cells = append(cells, row.countCell(), table.Maybe(table.Rate, row.Share), row.State.cell())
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

// columnOver heads the rows' numbers over some days.
func (r *BreakdownResult) columnOver(days period.Range) message.Message {
	if r.Metric == "" {
		return message.Sense("column", "count %s", days.Words())
	}
	return message.Sense("column", "value %s", days.Words())
}

func (r *BreakdownResult) lead(q *Question) Lead {
	c, label, form := q.comparerOfAll(), usersLabel, CountForm
	if r.Metric != "" {
		label, form = wording.MetricTitle(r.Metric), r.Form
	}
	// A comparison of the finished days alone leads with these.
	compared := r.Headline != nil && r.Headline.Unlike == ""
	total := pointOver(q.days, r.Users)
	if compared {
		total = r.Headline.Current
	}
	rowFigure := func(row BreakdownRow) Figure {
		names := make([]message.Message, len(row.Values))
		for i := range names {
			names[i] = row.NameWords(i)
		}
		before, now := row.Compared()
		if !compared {
			now = row.Number
		}
		f := c.figure(message.Join("%s · %s", names), form, pointOver(total.Days, now), 0)
		if f.key = keyOf(row.Values...); compared && before.State == r.Headline.Comparable.State && now.State == total.State {
			f.setAgainst(pointOver(r.Headline.Comparable.Days, before))
		}
		return f
	}
	whole := c.figure(label, form, total, 0)
	if compared {
		whole.setAgainst(r.Headline.Comparable)
	}
	var rows []Figure
	for _, row := range firstFew(r.Rows, mostRows) {
		rows = append(rows, rowFigure(row))
	}
	lead := Lead{Figures: []Figure{whole}, find: func(like Figure, days period.Range) (Figure, bool) {
		figures := []Figure{whole}
		if at := slices.IndexFunc(r.Rows, func(row BreakdownRow) bool { return keyOf(row.Values...) == like.key }); at >= 0 {
			figures = append(figures, rowFigure(r.Rows[at]))
		}
		return counterpartIn(figures, like, days)
	}}
	lead.addRows(rows, len(r.Rows))
	return lead
}
