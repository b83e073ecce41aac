package analysis

import (
	"context"
	"slices"

	"rollcall/internal/dates"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
)

// typedDates is what a question needs in order to say when its range does not work as it was typed.
type typedDates struct {
	// given says that from or to was typed, and onlyLast that to alone was, and made a range of one day.
	given, onlyLast bool
	// widenedTo is the unit to whose whole periods a typed date was moved, if one was.
	widenedTo period.Unit
	// parsed says that the question has queries, and framed that the range applies to one of them.
	parsed, framed bool
	queries        []*compile.Query
}

// setDays gives the question its range, widened to whole units.
func (q *Question) setDays(scope Scope, usual span) error {
	ends, err := dates.ReadEnds(input.Normalize(scope.From), input.Normalize(scope.To), q.Settings().Zone)
	if err != nil {
		return err
	}
	typed, err := resolve(ends, q.Anchor, usual)
	if err != nil {
		return err
	}
	q.days = usual.unit.Widen(typed)
	from, to := ends.From != "", ends.To != ""
	q.dates = typedDates{given: from || to, onlyLast: to && !from && q.days.Len() == 1 && !q.OneUser}
	if from && q.days.From < typed.From || to && min(q.days.To, q.Today()) > typed.To {
		q.dates.widenedTo = usual.unit
	} else if ends.Widened != "" {
		q.dates.widenedTo = period.Daily
	}
	return nil
}

// Parse reads the query of a parameter.
func (q *Question) Parse(ctx context.Context, field, text string) (*compile.Query, error) {
	parsed, err := q.Compiler.Parse(ctx, field, text)
	if err == nil {
		q.dates.take(parsed)
	}
	return parsed, err
}

// take notes a query that was typed.
func (d *typedDates) take(typed *compile.Query) {
	d.parsed, d.framed, d.queries = true, d.framed || typed.Framed(), append(d.queries, typed)
}

func (q *Question) remarkOnDates() {
	switch d := q.dates; {
	case !d.given || !d.parsed:
	case !d.framed:
		q.Remark(message.New("The dates change no count here: each part of the query has a period of its own, or has no history."))
	case d.widenedTo == period.Weekly:
		q.Remark(message.New("The dates are widened to whole weeks, from %s to %s.", q.days.From, q.days.To))
	case d.widenedTo == period.Monthly:
		q.Remark(message.New("The dates are widened to whole months, from %s to %s.", q.days.From, q.days.To))
	case d.onlyLast:
		q.Remark(message.New("Only %s is counted, since %s is blank.", q.days.To, message.Field("from")))
	case d.widenedTo == period.Daily:
		q.Remark(message.New("The times are widened to whole days in the store's time zone, from %s to %s.", q.days.From, q.days.To))
	}
}

// counted is the Counted of the question's outcome.
func (q *Question) counted() []period.Range {
	if !q.dates.parsed || q.OneUser {
		return nil
	}
	days := q.OwnPeriods()
	if q.dates.framed {
		days = slices.Insert(slices.DeleteFunc(days, func(own period.Range) bool { return own == q.days }), 0, q.days)
	} else if len(days) == 0 {
		days = []period.Range{period.Daily.Of(q.Today())}
	}
	if len(days) == 1 && days[0] == q.days {
		return nil
	}
	return days
}

// endByToday cuts off the days of the range that have not begun, unless that leaves none.
func (q *Question) endByToday() {
	if today := q.Today(); q.days.From <= today && today < q.days.To {
		q.Remark(message.New("The range runs to %s, which has not come yet, so the answer is that of today.", q.days.To))
		q.days.To = today
	}
}

// spanOf runs from the first day of any of some ranges to the last.
func spanOf(ranges []period.Range) period.Range {
	days := ranges[0]
	for _, other := range ranges {
		days = period.Range{From: min(days.From, other.From), To: max(days.To, other.To)}
	}
	return days
}
