package analysis

import (
	"context"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// drivers is a question with its cohorts and the events to try on them.
type drivers struct {
	*Question
	unit   period.Unit
	offset int
	// joining is start, narrowed by where.
	start, joining, back *compile.Query
	// cohorts is the periods whose users count, in order. Those of the range that are young have not been measured
	// yet, and those that are unsound rest on lost data.
	cohorts        []period.Range
	young, unsound int
	candidates     []query.Expr
	untried        int
}

func (d *drivers) bind(ctx context.Context, request DriversRequest) (err error) {
	if d.start, err = d.parseDated(ctx, "start", request.Start); err != nil {
		return err
	}
	if d.joining, err = d.Bind(ctx, "start", d.withWhere(d.start.Expr)); err != nil {
		return err
	}
	if !d.joining.Framed() {
		return checkFramed("start", d.joining)
	}
	d.back, err = d.bindReturn(ctx, request.Return, d.start)
	return err
}

// layOutCohorts keeps the periods of the range that can be measured. Without dates, the range ends with the last of them.
func (d *drivers) layOutCohorts(typed Scope) error {
	// lastOver is the first day of the last period that has ended by some day.
	lastOver := func(day period.Day) period.Day { return d.unit.Add(d.unit.Of(day+1).From, -1) }
	last := min(lastOver(d.Logged(d.joining).To), d.unit.Add(lastOver(d.Logged(d.back).To), -d.offset))
	if input.Normalize(typed.From+typed.To) == "" {
		end := max(min(last, d.unit.Add(lastOver(d.Anchor-1), -d.offset)), period.Calendar().From)
		d.days = period.Range{From: max(d.unit.Add(end, 1-usualSpan(d.unit).periods), period.Calendar().From), To: d.unit.Of(end).To}
	}
	periods, err := periodsOf(d.days, d.unit)
	all := len(periods)
	d.cohorts = slices.DeleteFunc(periods, func(days period.Range) bool { return days.From > last })
	d.young = all - len(d.cohorts)
	return err
}

// span runs from the first cohort to the last.
func (d *drivers) span() period.Range {
	return period.Range{From: d.cohorts[0].From, To: d.cohorts[len(d.cohorts)-1].To}
}

// window is the days on which a cohort's events count: from its own period up to the measured one.
func (d *drivers) window(cohort period.Range) period.Range {
	return offsetDays(d.unit, cohort.From, 0, d.offset-1)
}

// measured is the period in which a cohort's return is measured.
func (d *drivers) measured(cohort period.Range) period.Range {
	return offsetDays(d.unit, cohort.From, d.offset, d.offset)
}

// dropUnsound leaves out the cohorts whose own or measured period has lost data, and reports whether there were any.
func (d *drivers) dropUnsound(judge *compile.Judge) bool {
	before := len(d.cohorts)
	d.cohorts = slices.DeleteFunc(d.cohorts, func(days period.Range) bool {
		joined := judge.Verdict(d.Over(d.joining, compile.Days(days)))
		returned := judge.Verdict(d.Over(d.back, compile.Days(d.measured(days))))
		return joined.Lost() || returned.Lost()
	})
	d.unsound += before - len(d.cohorts)
	return len(d.cohorts) < before
}

// after is the query for the users of the span who match another in some of the periods after their first.
func (d *drivers) after(x query.Expr, from, to int) query.Expr {
	return query.After{Start: d.joining.Expr, X: x, From: from, To: to, Unit: d.unit}
}

// outsideGaps has a term for each gap between the cohorts, which leaves out the users who began in it.
func (d *drivers) outsideGaps() (terms []query.Expr) {
	joined := func(from, to period.Day) query.Expr {
		return during(inAny(d.joining, d.unit), compile.Days(period.Range{From: from, To: to}))
	}
	for i, next := range d.cohorts[1:] {
		if end := d.cohorts[i].To; end+1 < next.From {
			terms = append(terms, query.Not{X: allOf(joined(end+1, next.From-1), query.Not{X: joined(d.cohorts[0].From, end)})})
		}
	}
	return terms
}

// describeCohorts says in an outcome which days were counted, and why others were not.
func (d *drivers) describeCohorts(o *Outcome) {
	if d.young > 0 {
		o.note(message.New("This leaves out those who started in %s at the end of the range, since their %s is not over or not imported yet.",
			d.unit.Count(d.young), wording.Offset(d.unit, d.offset)))
	}
	if d.unsound > 0 {
		o.note(message.New("This leaves out those who started in %s of the range, since data of their start or their return has expired or is not whole.", d.unit.Count(d.unsound)))
	}
	if len(d.cohorts) == 0 || d.span() == d.days {
		return
	}
	if d.days = d.span(); len(o.Counted) == 0 {
		o.Counted = make([]period.Range, 1)
	}
	o.Counted[0] = d.days
}
