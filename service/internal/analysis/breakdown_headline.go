package analysis

import "rollcall/service/period"

// mostRowsCut is the most rows whose finished days are counted apart, which doubles the plan of a comparison.
const mostRowsCut = 25_000

// askComparison asks for the earlier days. If only the first days of the two ranges are alike, as when the later is not
// finished, it also asks for those.
func (b *breakdown) askComparison(r *BreakdownResult, c comparer) {
	ask := func(total *Number, days period.Range, keep func(*BreakdownRow, *Number)) {
		rows := b.askRows(total, days)
		for i := range rows {
			keep(&r.Rows[i], &rows[i].Number)
		}
	}
	r.Previous, r.PreviousDays = new(Number), new(b.against.over(b.days))
	ask(r.Previous, *r.PreviousDays, func(row *BreakdownRow, n *Number) { row.Previous = n })
	current, previous, cut := c.likeParts(b.days, *r.PreviousDays)
	if !cut || len(r.Rows) > mostRowsCut {
		return
	}
	r.Headline = &Headline{Current: pointOver(current, Number{}), Comparable: pointOver(previous, Number{})}
	ask(&r.Headline.Current.Number, current, func(row *BreakdownRow, n *Number) { row.Finished = n })
	ask(&r.Headline.Comparable.Number, previous, func(row *BreakdownRow, n *Number) { row.Comparable = n })
}

// settleComparison works out the changes of a result that has been answered.
func (r *BreakdownResult) settleComparison(c comparer) {
	previous := pointOver(*r.PreviousDays, *r.Previous)
	if r.Headline == nil {
		r.Headline = &Headline{Current: pointOver(period.Range{From: r.From, To: r.To}, r.Users), Comparable: previous}
	} else {
		r.note(c.explainCut())
	}
	r.Headline.Unit, r.Headline.Previous = period.Daily, previous
	if c.settle(r.Headline, 0, &r.Outcome); r.Headline.Unlike != "" {
		return
	}
	for i, row := range r.Rows {
		if before, now := row.Compared(); before.State == r.Headline.Comparable.State && now.State == r.Headline.Current.State {
			r.Rows[i].Change = now.changeFrom(before)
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
