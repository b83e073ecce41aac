package analysis

import (
	"slices"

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
	unit          period.Unit
	measure       Measure
	compared      bool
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
	t.compared, err = isCompared(r.Compare)
	return t, err
}

func (t trend) wholeUnit() period.Unit {
	if t.unit == period.Hourly {
		return period.Daily
	}
	return t.unit
}

func (t *trend) layOutSlots() error {
	periods, err := split(t.days, t.unit)
	if err != nil {
		return err
	}
	for _, days := range periods {
		t.slots = append(t.slots, t.slotsOf(days, days)...)
		if t.compared {
			t.before = append(t.before, t.slotsOf(t.wholeUnit().Of(t.unit.Add(days.From, -len(periods))), days)...)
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

func (t trend) askSeries(of *compile.Query, g group, several bool) Series {
	series := Series{Name: of.Expr.String(), Query: of.Expr.String(), Value: g.value}
	if g.dimension != nil && several {
		series.Name = series.queryAndValue().String()
	} else if g.dimension != nil {
		series.Name = valueWords(g.value).String()
	}
	series.Previous, series.Points = t.askPoints(of, g, t.before), t.askPoints(of, g, t.slots)
	return series
}

func (t trend) askPoints(of *compile.Query, g group, slots []slot) []Point {
	points, expr := make([]Point, len(slots)), t.exprOf(of, g)
	for i, s := range slots {
		t.askSlot(&points[i], of, g, expr, s)
	}
	return points
}

// exprOf is the query for the users of a series.
func (t trend) exprOf(of *compile.Query, g group) query.Expr {
	return allOf(t.withWhere(of.Expr), g.expr())
}

func (t trend) askSlot(point *Point, of *compile.Query, g group, expr query.Expr, s slot) {
	ask := func(into *Number, days period.Range, frame compile.Frame) {
		set := t.Over(of, frame)
		t.ask(into, t.among(t.applyWhere(set, frame), g), set)
		if t.unit == period.Hourly {
			into.Who = t.who(days, during(expr, frame))
		} else {
			into.Who = t.who(days, expr)
		}
	}
	point.Period, point.Days = s.label, s.days
	window := period.Range{From: s.days.To - t.measure.window() + 1, To: s.days.To}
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
