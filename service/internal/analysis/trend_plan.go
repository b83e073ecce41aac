package analysis

import (
	"context"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

const maxQueries = 50

// trend is a question with the shape of its series.
type trend struct {
	*Question
	unit    period.Unit
	measure Measure
	against baseline
	// compared is nil unless there are slots before.
	compared      *Comparison
	slots, before []slot
}

// slot is the place of one point in time.
type slot struct {
	label string
	days  period.Range
	frame compile.Frame
	// skipped says that the clocks jumped over the hour.
	skipped bool
}

func (r TrendRequest) parseShape() (t trend, err error) {
	if t.unit, err = input.OneOf("unit", r.Unit, period.Daily, period.Weekly, period.Monthly, period.Hourly); err != nil {
		return t, err
	}
	if t.measure, err = input.OneOf("measure", r.Measure, Users, Rolling7, Rolling30, DAUOfWAU, DAUOfMAU); err != nil {
		return t, err
	}
	if t.measure != Users && t.unit != period.Daily {
		return t, fault.Invalid("measure", "%s moves a day at a time, so it needs the unit day, not %s", t.measure, t.unit.Noun())
	}
	if len(r.Queries) > maxQueries {
		return t, fault.InField("q", fault.New(fault.OverLimit, "a trend has up to %d queries; leave some out", maxQueries))
	}
	if len(r.Metrics) > maxQueries {
		return t, fault.InField("metric", fault.New(fault.OverLimit, "a trend has up to %d metrics; leave some out", maxQueries))
	}
	if t.measure.IsRate() && len(input.NonBlank(r.Metrics)) > 0 {
		return t, fault.Invalid("measure", "%s is a rate of users, which a metric does not have; take users, rolling-7 or rolling-30", t.measure)
	}
	return t, nil
}

// bind reads the queries, and then the metrics. At least one of either is needed.
func (t trend) bind(ctx context.Context, request TrendRequest) (subjects []subject, err error) {
	metrics := input.NonBlank(request.Metrics)
	if len(metrics) == 0 || len(input.NonBlank(request.Queries)) > 0 {
		queries, err := t.parseAll(ctx, "q", request.Queries, t.parseDated)
		if err != nil {
			return nil, err
		}
		for _, of := range queries {
			subjects = append(subjects, subject{users: of})
		}
	}
	for i, text := range metrics {
		var s subject
		if s.metric, err = t.BindMetric(ctx, "metric", text); err != nil {
			return nil, input.AtIndex(i, err)
		}
		// A constant draws a level line, such as a target. The users of a tag would draw one that reads as history.
		if queries := s.queries(); len(queries) > 0 && !slices.ContainsFunc(queries, t.dated) {
			return nil, input.AtIndex(i, errNoEvent("metric", queries[0]))
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}

func (t trend) wholeUnit() period.Unit {
	if t.unit == period.Hourly {
		return period.Daily
	}
	return t.unit
}

func (t *trend) layOutSlots() error {
	periods, err := periodsOf(t.days, t.unit)
	if err != nil {
		return err
	}
	if t.against.compares() {
		t.compared = t.pointwise(t.against)
	}
	for _, days := range periods {
		t.slots = append(t.slots, t.slotsOf(days, days)...)
		if t.compared != nil {
			t.before = append(t.before, t.slotsOf(t.against.period(days.From), days)...)
		}
	}
	return nil
}

// slotsOf lists the points of a period. By the hour it has those of the day that it is compared
// against, since the hours of two days differ when the clocks change.
func (t trend) slotsOf(days, against period.Range) []slot {
	if t.unit != period.Hourly {
		return []slot{{label: t.unit.Label(days.From), days: days, frame: compile.Days(days)}}
	}
	var slots []slot
	hours := days.From.Hours(t.Settings().Zone)
	for _, hour := range against.From.Hours(t.Settings().Zone) {
		hour.Day = days.From
		slots = append(slots, slot{hour.String(), days, compile.Hour(hour), !slices.Contains(hours, hour)})
	}
	return slots
}

// daysRead is the days that the points take in.
func (t trend) daysRead() period.Range {
	days := t.days
	if t.compared != nil {
		days.From = t.compared.Days.From
	}
	days.From -= t.measure.lookBack()
	return days
}

// askAll asks for a series for each subject and group.
func (t trend) askAll(ctx context.Context, subjects []subject, groups []group) (all []*askedSeries, err error) {
	weight := 0
	for _, of := range subjects {
		weight += cellsOf(of.metric)
	}
	if err := checkCells(weight*len(groups)*(len(t.slots)+len(t.before)), message.New("narrow the range, or take a longer unit or a lower top")); err != nil {
		return nil, err
	}
	for i, of := range subjects {
		c := t.comparer(of.queries()...)
		for _, g := range groups {
			s := &askedSeries{Series: Series{Name: of.String(), Query: of.String(), Value: g.value, Timeless: !c.framed}, group: g, comparer: c}
			if of.metric != nil {
				s.Form, s.place = formOf(of.metric), i+1
			}
			if g.by() != "" && len(subjects) > 1 {
				s.Name = s.queryAndValue().String()
			} else if g.by() != "" {
				s.Name = wording.Value(g.value).String()
			}
			if s.of, err = t.filtered(ctx, of, g); err != nil {
				return nil, err
			}
			s.Previous, s.Points = t.askPoints(s, t.before), t.askPoints(s, t.slots)
			s.Headline, all = t.askFinishedPart(s), append(all, s)
		}
	}
	return all, nil
}

func (t trend) askPoints(series *askedSeries, slots []slot) []Point {
	points, expr := make([]Point, len(slots)), t.exprOf(series)
	for i, s := range slots {
		t.askSlot(&points[i], series, expr, s)
	}
	return points
}

// exprOf is the query for the users of a series, or nil for a metric of constants alone.
func (t trend) exprOf(s *askedSeries) query.Expr {
	if s.of.expr() == nil {
		return nil
	}
	return allOf(t.withWhere(s.of.expr()), s.group.expr())
}

func (t trend) askSlot(point *Point, series *askedSeries, expr query.Expr, s slot) {
	ask := func(into *Number, days period.Range, frame compile.Frame) {
		if series.of.metric != nil {
			t.askValueOf(series, into, frame)
		} else {
			set := t.Over(series.of.users, frame)
			t.ask(into, t.among(t.applyWhere(set, frame), series.group), set)
		}
		if expr != nil && t.unit == period.Hourly {
			into.Who = t.who(days, during(expr, frame))
		} else if expr != nil {
			into.Who = t.who(days, expr)
		}
	}
	point.Period, point.Days = s.label, s.days
	window := period.Range{From: s.days.To - t.measure.lookBack(), To: s.days.To}
	switch {
	case s.skipped:
		point.State, point.Skipped = Missing, true
		t.Remark(message.New("The clocks went forward on %s, so the hour that they skipped has no count to compare with.", s.days.From))
	case t.measure == Users:
		ask(&point.Number, s.days, s.frame)
	case t.measure.IsRate():
		point.Base = new(Number)
		ask(&point.Number, s.days, s.frame)
		ask(point.Base, window, compile.Sliding(window))
	default:
		ask(&point.Number, window, compile.Sliding(window))
	}
}
