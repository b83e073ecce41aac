package analysis

import (
	"context"
	"strings"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/query"
)

// retention is a question with the shape of its table.
type retention struct {
	*Question
	unit        period.Unit
	mode        RetentionMode
	show        RetentionView
	brackets    []bracket
	start, back *compile.Query
	// metric is nil without one. cuts is then empty, and else the sorted offsets at which it is added up anew.
	metric *compile.Metric
	cuts   []int
	// since holds, by the first day of a period, who returned in it or later.
	since map[period.Day]compile.Set
}

func (r *retention) bind(ctx context.Context, request RetentionRequest) (err error) {
	if r.start, err = r.parseDated(ctx, "start", request.Start); err != nil {
		return err
	}
	if err := r.bindMetric(ctx, request.Metric); err != nil {
		return err
	}
	if r.metric != nil && strings.TrimSpace(request.Return) == "" {
		r.back = r.metric.Terms[0].Measure.DoersBesideTotals()
		return nil
	}
	r.back, err = r.bindReturn(ctx, request.Return, r.start)
	return err
}

func (r *retention) askTables(ctx context.Context, periods []period.Range, groups []group) ([]askedTable, error) {
	tables, starts := make([]askedTable, len(groups)), make([]*compile.Query, len(groups))
	for i, g := range groups {
		start, err := r.filtered(ctx, subject{users: r.start}, g)
		if err != nil {
			return nil, err
		}
		starts[i] = start.users
		tables[i].Value, tables[i].Cohorts, tables[i].sizes = g.value, make([]Cohort, len(periods)), make([]Number, len(periods))
		tables[i].Start = starts[i].Expr.String()
		if where := r.withWhere(g.expr()); where != nil {
			tables[i].Where = where.String()
		}
	}
	if r.mode == ReturnOnOrAfter {
		r.gatherSince(periods)
	}
	for row, days := range periods {
		if err := r.failure(); err != nil {
			return nil, err
		}
		returns := r.returns(days.From)
		for i, g := range groups {
			started := r.Over(starts[i], compile.Days(days))
			cohort, expr := r.among(r.applyWhere(started, compile.Days(days)), g), allOf(r.withWhere(starts[i].Expr), g.expr())
			tables[i].sizes[row].Who = r.who(days, expr)
			r.ask(&tables[i].sizes[row], cohort, started)
			cells := make([]RetentionCell, len(returns))
			for column, back := range returns {
				cell := &cells[column]
				if cell.Offset, cell.Who = back.first, r.who(days, expr, back.expr); back.last > back.first {
					cell.Through = back.last
				}
				r.ask(&cell.Number, r.And(cohort, back.set), back.own, started)
			}
			tables[i].Cohorts[row] = Cohort{Period: r.unit.Label(days.From), Cells: cells}
			if r.metric != nil {
				tables[i].spans = append(tables[i].spans, r.askSpans(days.From, cohort, started))
			}
		}
	}
	return tables, nil
}

// returned is who counts as back in one column, for one cohort.
type returned struct {
	bracket
	set  compile.Set
	expr query.Expr
	// own is the returns in the column's own periods.
	own compile.Set
}

func (r *retention) returns(cohort period.Day) []returned {
	span := func(first, last int) period.Range { return offsetDays(r.unit, cohort, first, last) }
	fold := func(set compile.Set, join func(a, b compile.Set) compile.Set, first, last int) compile.Set {
		for offset := first; offset <= last; offset++ {
			set = join(set, r.Over(r.back, compile.Days(span(offset, offset))))
		}
		return set
	}
	columns := make([]returned, len(r.brackets))
	var soFar compile.Set // the returns at offsets 1 to done, joined as the mode asks
	done := 0
	for i, b := range r.brackets {
		days, own := span(b.first, b.last), fold(compile.Set{}, r.Or, b.first, b.last)
		column := returned{bracket: b, set: own, own: own, expr: during(r.back.Expr, compile.Days(days))}
		if done == 0 {
			soFar, done = r.Over(r.back, compile.Days(span(1, 1))), 1
		}
		switch {
		case b.last > b.first:
			column.expr = during(inAny(r.back, r.unit), compile.Days(days))
		case b.first == 0 || r.mode == ReturnOn:
		case r.mode == ReturnOnOrAfter:
			days.To = max(days.To, r.unit.Of(r.Today()).To)
			column.set, column.expr = r.Or(own, r.since[span(b.first+1, b.first+1).From]), during(inAny(r.back, r.unit), compile.Days(days))
		case r.mode == ReturnWithin:
			soFar, done = fold(soFar, r.Or, done+1, b.last), b.last
			column.set, column.expr = soFar, during(inAny(r.back, r.unit), compile.Days(span(1, b.last)))
		default:
			soFar, done = fold(soFar, r.And, done+1, b.last), b.last
			each := query.Test{Comparison: query.Equal, N: b.last}
			column.set, column.expr = soFar, query.Tally{X: during(r.back.Expr, compile.Days(span(1, b.last))), Unit: r.unit, Test: each}
		}
		columns[i] = column
	}
	return columns
}

// gatherSince fills since. It goes back from today's period, so that each period costs one union.
func (r *retention) gatherSince(cohorts []period.Range) {
	end := r.unit.Of(r.Today()).To
	day := min(end+1, r.unit.Add(cohorts[len(cohorts)-1].From, r.brackets[len(r.brackets)-1].last+1))
	later := r.Later(r.back, period.Range{From: day, To: end}, r.unit)
	r.since = map[period.Day]compile.Set{day: later}
	for day = r.unit.Add(day, -1); day > cohorts[0].From; day = r.unit.Add(day, -1) {
		later = r.Or(later, r.Later(r.back, r.unit.Of(day), r.unit))
		r.since[day] = later
	}
}
