package analysis

import (
	"rollcall/service/internal/compile"
	"rollcall/service/period"
)

// mostRowsCut is the most rows whose finished days are counted apart, which doubles the plan of a comparison.
const mostRowsCut = 25_000

// askComparison asks for the same number of days before the range. If only the first days of the range
// are finished, it also asks for those, and for as many of the earlier ones.
func (q *Question) askComparison(r *BreakdownResult, of *compile.Query, c comparer, askRows func(period.Range) ([]BreakdownRow, error)) error {
	earlier := period.Range{From: q.days.From - period.Day(q.days.Len()), To: q.days.From - 1}
	ask := func(total *Number, days period.Range, keep func(*BreakdownRow, *Number)) error {
		q.askOver(total, of, days)
		rows, err := askRows(days)
		for i := range rows {
			keep(&r.Rows[i], &rows[i].Number)
		}
		return err
	}
	r.Previous, r.PreviousDays = new(Number), &earlier
	if err := ask(r.Previous, earlier, func(row *BreakdownRow, n *Number) { row.Previous = n }); err != nil {
		return err
	}
	current, previous, cut := c.finishedParts(q.days, earlier)
	if !cut || len(r.Rows) > mostRowsCut {
		return nil
	}
	r.Headline = &Headline{Current: spanning(current, Number{}), Comparable: spanning(previous, Number{})}
	if err := ask(&r.Headline.Current.Number, current, func(row *BreakdownRow, n *Number) { row.Finished = n }); err != nil {
		return err
	}
	return ask(&r.Headline.Comparable.Number, previous, func(row *BreakdownRow, n *Number) { row.Comparable = n })
}

func spanning(days period.Range, n Number) Point {
	return Point{Period: days.String(), Days: days, Number: n}
}

// settleComparison works out the changes of a result that has been answered.
func (r *BreakdownResult) settleComparison(c comparer) {
	previous := spanning(*r.PreviousDays, *r.Previous)
	if r.Headline == nil {
		r.Headline = &Headline{Current: spanning(period.Range{From: r.From, To: r.To}, r.Users), Comparable: previous}
	} else {
		r.note(c.explain(UnlikeUnfinished))
	}
	r.Headline.Unit, r.Headline.Previous = period.Daily, previous
	if c.settle(r.Headline, 0, &r.Outcome); r.Headline.Unlike != "" {
		return
	}
	for i, row := range r.Rows {
		if before, now := row.Compared(); before.State == r.Headline.Comparable.State && now.State == r.Headline.Current.State {
			r.Rows[i].Change = change(now.Count, before.Count)
		}
	}
}

// Compared is the two numbers that the row's Change is about. Both are zero in a result that compares nothing.
func (r BreakdownRow) Compared() (before, now Number) {
	switch {
	case r.Finished != nil:
		return *r.Comparable, *r.Finished
	case r.Previous != nil:
		return *r.Previous, r.Number
	}
	return before, now
}
