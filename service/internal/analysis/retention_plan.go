package analysis

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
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

// bracket is the offsets of one column, both included.
type bracket struct{ first, last int }

// CompactOffsets is the columns of CompactView and LinesView: the offsets that people quote.
func CompactOffsets(unit period.Unit) []int {
	switch unit {
	case period.Weekly:
		return []int{1, 4, 12}
	case period.Monthly:
		return []int{1, 3, 12}
	default:
		return []int{1, 7, 30}
	}
}

func (request RetentionRequest) parseShape() (r retention, err error) {
	if r.unit, err = chooseUnit(request.Unit); err != nil {
		return r, err
	}
	if r.mode, err = input.OneOf("mode", request.Mode, ReturnOn, ReturnOnOrAfter, ReturnWithin, ReturnStreak); err != nil {
		return r, err
	}
	if r.show, err = input.OneOf("show", request.Show, CountsView, RatesView, CompactView, LinesView); err != nil {
		return r, err
	}
	last, err := input.WholeOf(r.unit, "periods", request.Periods, usualSpan(r.unit).periods, 0, maxPeriods)
	switch spans := input.Normalize(request.Brackets); {
	case err != nil:
	case spans != "" && r.mode != ReturnOn:
		err = fault.Invalid("brackets", "%s go with the mode on, not %s; leave one of them out", message.Field("brackets"), modeWords.Recall(string(r.mode)))
	case spans != "":
		r.brackets, err = parseBrackets(spans, r.unit)
	case r.show == CompactView, r.show == LinesView:
		for _, offset := range CompactOffsets(r.unit) {
			r.brackets = append(r.brackets, bracket{offset, offset})
		}
	default:
		for offset := range last + 1 {
			r.brackets = append(r.brackets, bracket{offset, offset})
		}
	}
	return r, err
}

// remarkOnShape names the parameters that others have overruled.
func (r *retention) remarkOnShape(request RetentionRequest) {
	spans, compact := input.Normalize(request.Brackets) != "", r.show == CompactView
	if spans && compact {
		r.Remark(message.New("The columns are those of %s, not those of the compact view.", message.Field("brackets")))
	}
	switch at := CompactOffsets(r.unit); {
	case input.Normalize(request.Periods) == "":
	case spans:
		r.Remark(message.New("The columns are those of %s, so %s is not used.", message.Field("brackets"), message.Field("periods")))
	case compact:
		r.Remark(message.New("The compact view always has the columns %d, %d and %d, so %s is not used.", at[0], at[1], at[2], message.Field("periods")))
	case r.show == LinesView:
		r.Remark(message.New("The lines are those of the offsets %d, %d and %d, so %s is not used. For others, give %s.", at[0], at[1], at[2], message.Field("periods"), message.Field("brackets")))
	}
}

// usualCohorts is the length of a range that has no first day. That of lines is longer by their last offset.
func (r *retention) usualCohorts() span {
	usual := usualSpan(r.unit)
	if r.show == LinesView {
		last := slices.MaxFunc(r.brackets, func(a, b bracket) int { return a.last - b.last }).last
		usual.periods = min(usual.periods+last, maxPeriods)
	}
	return usual
}

func parseBrackets(text string, unit period.Unit) ([]bracket, error) {
	var brackets []bracket
	offsets := 0
	for item := range strings.SplitSeq(strings.NewReplacer("、", ",", "–", "-", "~", "-", "至", "-", "..", "-").Replace(text), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		from, to, spanned := strings.Cut(withoutUnit(item, unit), "-")
		if !spanned {
			to = from
		}
		first, badFirst := strconv.Atoi(strings.TrimSpace(from))
		last, badLast := strconv.Atoi(strings.TrimSpace(to))
		if badFirst != nil || badLast != nil || last < first || last > maxPeriods {
			return nil, fault.Invalid("brackets", "%.40q is not an offset or a span of offsets up to %d; write them like 1,2-7,8-30", item, maxPeriods)
		}
		if offsets += last - first + 1; offsets > maxPeriods+1 {
			return nil, fault.Invalid("brackets", "the brackets span more than %d offsets together; leave some out", maxPeriods+1)
		}
		brackets = append(brackets, bracket{first, last})
	}
	if len(brackets) == 0 {
		return nil, fault.Invalid("brackets", "%s has no offset; write them like 1,2-7,8-30", message.Field("brackets"))
	}
	return brackets, nil
}

// withoutUnit lets a column's heading be typed as it is shown: Days 2–7, or 第 2–7 天.
func withoutUnit(heading string, unit period.Unit) string {
	heading = strings.ToLower(heading)
	for _, word := range []string{unit.Plural(), string(unit), "第"} {
		heading = strings.TrimPrefix(heading, word)
	}
	for _, word := range input.ChineseUnits[unit] {
		heading = strings.TrimSuffix(heading, word)
	}
	return heading
}

func (r *retention) bind(ctx context.Context, request RetentionRequest) (err error) {
	if r.start, err = r.parseDated(ctx, "start", request.Start); err != nil {
		return err
	}
	if err := r.bindMetric(ctx, request.Metric); err != nil {
		return err
	}
	if strings.TrimSpace(request.Return) != "" {
		r.back, err = r.parseFramed(ctx, "return", request.Return)
		return err
	}
	if r.metric != nil {
		r.back = r.metric.Terms[0].Measure.DoersBesideTotals()
		return nil
	}
	if r.back, err = r.Bind(ctx, "start", r.start.WithoutFirst()); err != nil {
		return err
	}
	return checkFramed("start", r.back)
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

// span is the days of some offsets, for the cohort that begins on a day.
func (r *retention) span(cohort period.Day, first, last int) period.Range {
	return period.Range{From: r.unit.Add(cohort, first), To: r.unit.Of(r.unit.Add(cohort, last)).To}
}

func (r *retention) returns(cohort period.Day) []returned {
	span := func(first, last int) period.Range { return r.span(cohort, first, last) }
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
