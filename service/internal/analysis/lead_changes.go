package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/period"
)

// witness is told of the question behind a result, which knows more than the result of what can be compared.
type witness struct {
	question *Question
	// series has the comparer of each series of a trend.
	series map[*Question][]comparer
}

type witnessed struct{}

func (w *witness) noteSeries(c comparer) {
	if w != nil {
		w.series[c.question] = append(w.series[c.question], c)
	}
}

// datedLead is the answer to a question, with its lead, as it was meant on one day.
type datedLead struct {
	Lead
	result Result
	// own is the periods within its queries, and ownEarly says that one begins before the data.
	own      []period.Range
	ownEarly bool
}

// Brief answers a question as it was meant on a day, and gives its lead. Days that are not over have no change, so if no
// figure has one for that reason, the first is followed by those of the last day on which the question's days were over.
func Brief(ctx context.Context, day period.Day, ask func(context.Context) (Result, error)) (Result, Lead, error) {
	now, err := leadWithChanges(ctx, day, ask)
	if err != nil {
		return nil, Lead{}, err
	}
	if len(now.Figures) == 0 || now.sideBySide || now.hasChanges() || !now.Figures[0].Unfinished && now.Figures[0].State != Future {
		return now.result, now.Lead, nil
	}
	over, err := leadWithChanges(ctx, day-1-now.window, ask)
	if err == nil && over.hasChanges() {
		now.Figures, now.More = slices.Concat(now.Figures[:1], over.Figures), over.More
	} else if fault.Passing(err) {
		return nil, Lead{}, err
	}
	return now.result, now.Lead, nil
}

func (r *datedLead) hasChanges() bool {
	return slices.ContainsFunc(r.Figures, func(f Figure) bool { return len(f.Changes) > 0 })
}

// leadWithChanges is leadOn that gives the figures their changes. Where the answer does not have the numbers of a day, a
// week or a month before, it asks again as the question was meant then.
func leadWithChanges(ctx context.Context, day period.Day, ask func(context.Context) (Result, error)) (*datedLead, error) {
	now, err := leadOn(ctx, day, ask)
	if err != nil {
		return nil, err
	}
	for _, step := range everyStep {
		wanting := now.compare(now, step, now.comparable(step))
		if len(wanting) == 0 {
			continue
		}
		before, err := leadOn(ctx, stepBack(period.Daily.Of(day), step).To, ask)
		if err == nil {
			now.compare(before, step, wanting)
		} else if fault.Passing(err) {
			return nil, err
		} // else the question had no meaning then, as when its range began later
	}
	for _, f := range now.Figures {
		place := func(c Change) int {
			return -slices.Index([]period.Unit{period.Monthly, period.Weekly, period.Daily}, c.Step)
		}
		slices.SortFunc(f.Changes, func(a, b Change) int { return cmp.Compare(place(a), place(b)) })
	}
	now.find = nil // which holds the question's plan
	return now, nil
}

func leadOn(ctx context.Context, day period.Day, ask func(context.Context) (Result, error)) (*datedLead, error) {
	w := &witness{series: map[*Question][]comparer{}}
	result, err := ask(context.WithValue(WithoutWho(OnDay(ctx, day)), witnessed{}, w))
	if err != nil {
		return nil, err
	}
	leads, ok := result.(leader)
	if !ok {
		return nil, fmt.Errorf("%T has no lead", result)
	}
	q := w.question
	return &datedLead{Lead: leads.lead(q), result: result, own: q.OwnPeriods(), ownEarly: q.BeforeData(q.dates.queries...)}, nil
}

// comparable lists the figures that may have a change by a step, and lack it.
func (r *datedLead) comparable(step period.Unit) (figures []*Figure) {
	for i, f := range r.Figures {
		has := slices.ContainsFunc(f.Changes, func(c Change) bool { return c.Step == step })
		if !r.sideBySide && f.final && !f.early && f.Value.Known() && slices.Contains(f.steps, step) && !has {
			figures = append(figures, &r.Figures[i])
		}
	}
	return figures
}

// compare gives figures their change from the same days a step earlier, and returns those for which before lacks these days.
func (r *datedLead) compare(before *datedLead, step period.Unit, figures []*Figure) (wanting []*Figure) {
	for _, f := range figures {
		days := stepBack(f.Days, step)
		earlier, found := counterpartIn(before.Figures, *f, days)
		if before.find != nil {
			earlier, found = before.find(*f, days)
		}
		if !found {
			wanting = append(wanting, f)
			continue
		}
		// A period within a query that leaves every day partial alike does not do so once it has moved.
		sound := slices.Equal(r.own, before.own) || f.State == Complete && earlier.State == Complete && !before.ownEarly
		if sound && earlier.final && !earlier.early && earlier.Value.Known() {
			f.Changes = append(f.Changes, Change{step, days, earlier.Value})
		}
	}
	return wanting
}

// stepBack moves days back by a day or a week, or to the whole months that begin one earlier.
func stepBack(days period.Range, step period.Unit) period.Range {
	switch step {
	case period.Daily:
		return period.Range{From: days.From - 1, To: days.To - 1}
	case period.Weekly:
		return period.Range{From: days.From - 7, To: days.To - 7}
	default:
		return period.Range{From: step.Of(step.Of(days.From).From - 1).From, To: step.Of(days.To).From - 1}
	}
}

// withHeadlines gives a figure the changes that its result has worked out. Where those are of its finished days alone, it
// adds a figure of these days.
func (c comparer) withHeadlines(whole Figure, headlines ...Headline) []Figure {
	figures := []Figure{whole}
	for _, h := range headlines {
		if h.Unlike != "" {
			continue
		}
		if h.Current.Days != figures[len(figures)-1].Days {
			part := c.figure(whole.Label, whole.Form, h.Current, 0)
			part.steps = nil
			figures = append(figures, part)
		}
		figures[len(figures)-1].setAgainst(h.Comparable)
	}
	return figures
}

// setAgainst adds a change from a point that is known to be like the figure.
func (f *Figure) setAgainst(earlier Point) {
	change := Change{Days: earlier.Days, Previous: earlier.exact()}
	for _, step := range everyStep {
		if stepBack(f.Days, step).From == earlier.Days.From && (step != period.Monthly || step.Of(f.Days.From).From == f.Days.From && step.Of(f.Days.From).To >= f.Days.To) {
			change.Step = step
			break
		}
	}
	if f.Value.Known() && change.Previous.Known() {
		f.Changes = append(f.Changes, change)
	}
}
