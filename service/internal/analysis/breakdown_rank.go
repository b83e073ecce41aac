package analysis

import (
	"cmp"
	"math/big"
	"slices"

	"rollcall/service/internal/compile"
)

// rank keeps the rows that have users, and after them those that had or may have had, or were chosen.
func (b *breakdown) rank(r *BreakdownResult) {
	if state := b.unknown(r); state != "" {
		r.State, r.Rows = state, r.Rows[:0]
	}
	type ranked struct {
		BreakdownRow
		value *big.Rat
	}
	kept := make([]bool, len(r.Rows))
	for i, row := range r.Rows {
		before, now := row.Compared()
		had := row.Previous != nil && OrZero(row.Previous.Count)+OrZero(before.Count)+OrZero(now.Count) > 0
		active := b.active != nil && slices.ContainsFunc(b.active[i], func(a *askedValue) bool { return a.active })
		kept[i] = row.State == Missing || OrZero(row.Count) > 0 || had || active
	}
	if r.Limited {
		keepChosen(r.Rows, kept)
	}
	var rows []ranked
	for i, row := range r.Rows {
		if kept[i] {
			rows = append(rows, ranked{row, row.Value.Rat()})
		}
	}
	slices.SortStableFunc(rows, func(a, b ranked) int {
		return cmp.Or(compareKnown(b.value, a.value), cmp.Compare(OrZero(b.Count), OrZero(a.Count)))
	})
	whole := r.Users.Value.Rat()
	shared := whole != nil && whole.Sign() > 0 && b.addsUp() &&
		!slices.ContainsFunc(rows, func(row ranked) bool { return row.value != nil && row.value.Sign() < 0 })
	r.Rows = r.Rows[:0]
	for _, row := range rows {
		if b.of.metric == nil {
			row.Share = Ratio(row.Count, r.Users.Count)
		} else if shared {
			row.Share = quotient(row.value, whole)
		}
		r.Rows = append(r.Rows, row.BreakdownRow)
	}
}

// unknown is the state of a result about which nothing is known, and empty for any other. The users may be known
// on days on which their properties are not.
func (b *breakdown) unknown(r *BreakdownResult) State {
	if !r.Users.State.known() {
		return r.Users.State
	}
	if (b.byProperty(0) || b.byProperty(len(b.by)-1)) && !slices.ContainsFunc(r.Rows, func(row BreakdownRow) bool { return row.State != Missing }) {
		return Missing
	}
	return ""
}

// addsUp reports whether the metric's values in the rows add up to that of the whole. A user has one value of a
// dimension, and an occurrence has one of a property, but a user can be in many rows of a property or a family.
func (b *breakdown) addsUp() bool {
	countsUsers := b.of.users != nil || slices.ContainsFunc(b.of.metric.Terms, func(term compile.Term) bool { return term.Measure == nil })
	for place := range b.by {
		if countsUsers && !b.byDimension(place) {
			return false
		}
	}
	return b.of.metric.Linear()
}
