package analysis

import (
	"cmp"
	"context"

	"rollcall/internal/wording"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/period"
	"rollcall/service/table"
)

// MetricRequest asks what a metric comes to over a range, which is today unless it is given.
type MetricRequest struct {
	Metric  string `form:"m,omitempty" arg:"" name:"m" help:"What to work out, such as 'sum(order, revenue) / users(signin)'."`
	Compare string `form:"compare,omitempty" placeholder:"RANGE" help:"What the change is against: previous (default), week (7 days earlier), year, the first day of the other range, or none."`
	Scope
}

// MetricResult is one number, and how it has changed. Its State is that of Value alone.
type MetricResult struct {
	// Metric is the metric that was asked, as Rollcall prints it.
	Metric string     `json:"metric"`
	Form   MetricForm `json:"form"`
	Value  Value      `json:"value"`
	// Who asks for the users of the metric's first term. It is empty for a metric of constants alone, and as a Number's is.
	Who CountRequest `json:"-"`
	// Changes sets one day against the day before, with the Unit day, and then against the same day a week before, with
	// the Unit week. A longer range has one change, against as many days before it. If only its first days are finished,
	// Current and Comparable have only so many. There is none for a metric that the dates do not apply to.
	// Any other comparison has one change, against the days that Compared names.
	Changes []Headline `json:"changes,omitempty"`
	Outcome
}

func (r MetricRequest) value() Request { return r }

// Metric works out one number over a range, and sets it against earlier days.
func (s *Service) Metric(ctx context.Context, request MetricRequest) (*MetricResult, error) {
	q, err := s.Begin(ctx, request.Scope)
	if err != nil {
		return nil, err
	}
	against, err := q.parseBaseline(cmp.Or(input.Normalize(request.Compare), string(PreviousPeriod)), period.Daily)
	if err != nil {
		return nil, err
	}
	var of subject
	if of.metric, err = q.BindMetric(ctx, "m", request.Metric); err != nil {
		return nil, err
	}
	result, c := &MetricResult{Metric: of.String(), Form: formOf(of.metric)}, q.comparer(of.queries()...)
	var whole Point
	chosen := against.compares() && against.with != PreviousPeriod
	if q.askMetric(&whole, of, q.days); against.compares() && c.framed && of.expr() != nil {
		result.Changes = q.askChanges(of, c, against)
	} else if chosen {
		q.Remark(c.explain(UnlikeTimeless))
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	result.Value, result.State, result.Who = whole.Value, whole.State, whole.Who
	for i := range result.Changes {
		c.settleChange(&result.Changes[i], whole, &result.Outcome)
	}
	if chosen && len(result.Changes) > 0 {
		result.Compared = against.comparison(q.days)
	}
	return result, nil
}

func (q *Question) askMetric(into *Point, of subject, days period.Range) {
	*into = pointOver(days, Number{})
	if q.askValue(&into.Number, of.metric, compile.Days(days), q.whereOver(compile.Days(days))); of.expr() != nil {
		into.Who = q.who(days, q.withWhere(of.expr()))
	}
}

// askChanges asks for the change against a baseline. The previous day is followed by the same day a week before.
func (q *Question) askChanges(of subject, c comparer, against baseline) []Headline {
	earlier := []period.Range{against.over(q.days)}
	if q.days.Len() == 1 && against.with == PreviousPeriod {
		earlier = append(earlier, period.Daily.Of(q.days.From-7))
	}
	if earlier[len(earlier)-1].From < period.Calendar().From {
		return nil
	}
	changes := []Headline{{Unit: period.Daily}, {Unit: period.Weekly}}[:len(earlier)]
	for i, days := range earlier {
		c.askChange(&changes[i], days, func(into *Point, days period.Range) { q.askMetric(into, of, days) })
	}
	return changes
}

// Table implements Result. The rows after the first are the earlier days that it is set against.
func (r *MetricResult) Table() table.Table {
	t := table.Headed("from", "to", "value", "state")
	days := r.daysCounted()
	t.Add(table.Text(days.From.String()), table.Text(days.To.String()), r.Value.Cell(), r.State.cell())
	for _, h := range r.Changes {
		before := h.Previous
		t.Add(table.Text(before.Days.From.String()), table.Text(before.Days.To.String()), before.Value.Cell(), before.State.cell())
	}
	return t
}

// daysCounted is the range, unless that applies to no event. It then spans the periods of the metric's own.
func (r *MetricResult) daysCounted() period.Range {
	days := period.Range{From: r.From, To: r.To}
	if len(r.Counted) == 0 || r.Counted[0] == days {
		return days
	}
	return spanOf(r.Counted)
}

func (r *MetricResult) lead(q *Question) Lead {
	whole := q.figure(wording.MetricTitle(r.Metric), r.Form, Number{Value: r.Value, State: r.State})
	if r.From == r.To && len(r.Changes) > 1 { // the result has both changes, or the reasons against them
		whole.steps = nil
	}
	return Lead{Figures: q.comparerOfAll().withHeadlines(whole, r.Changes...)}
}
