package analysis

import (
	"math/big"
	"slices"
	"strconv"

	"rollcall/internal/dates"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Lead is what an answer comes to in a message: the few figures that its tile leads with, and the data of its charts.
type Lead struct {
	Figures []Figure
	// More counts the rows or series that are left out.
	More   int
	Charts []Chart
	// Remark says how to read the figures. Unlike a note, it names nothing that the question does not.
	Remark message.Message

	// sideBySide says that the figures are set against each other, as the arms of an experiment are, and never against
	// themselves on earlier days.
	sideBySide bool
	// window is how many days after their own the figures rest on.
	window period.Day
	// find gives a figure's counterpart over other days, if the answer has one. Where it is nil, only Figures are searched.
	find func(like Figure, days period.Range) (Figure, bool)
}

// leader is a result that can be sent in a message. It is given the question that it answers.
type leader interface {
	lead(q *Question) Lead
}

// mostRows is how many rows or series a lead has.
const mostRows = 5

// RateForm is the form of a figure that is no metric, but one count as a part of another.
const RateForm MetricForm = "rate"

// Figure is one number of a lead.
type Figure struct {
	Label message.Message
	Days  period.Range
	// Hour is set if the figure is about one hour of its day.
	Hour  *period.Hour
	Form  MetricForm
	Value Value
	State State
	// Unfinished says that it is partial, and that its days are not over.
	Unfinished bool
	// Bar is its length in a ranking, from 0 to 1. It is nil outside one.
	Bar     *float64
	Changes []Change

	// key finds the same figure in the answer of another day.
	key string
	// steps is the units by which it can be moved back for a change.
	steps []period.Unit
	// final says that it has all its users, and early that it takes in days before the data.
	final, early bool
}

// Change is an earlier number that a figure can be set against.
type Change struct {
	// Step is how much earlier its days are: a day, a week or a month. It is empty for any other distance.
	Step     period.Unit
	Days     period.Range
	Previous Value
}

// Chart is some series on one axis, whose points run from First to Last.
type Chart struct {
	Form        MetricForm
	First, Last message.Message
	Lines       []Line
	// Columns says that the points are separate, so that no line should join them.
	Columns bool
	// Days is those of the axis, if that is time.
	Days period.Range
}

// OverTime reports whether the chart's axis is time.
func (c Chart) OverTime() bool { return c.Days != period.Range{} }

// Line is one series of a chart.
type Line struct {
	Name   message.Message
	Points []Number
}

var (
	dayAndWeek = []period.Unit{period.Daily, period.Weekly}
	everyStep  = []period.Unit{period.Daily, period.Weekly, period.Monthly}
)

// comparerOfAll decides which numbers of the question as a whole can be compared.
func (q *Question) comparerOfAll() comparer { return q.comparer(q.dates.queries...) }

// figure is a number over the question's whole range.
func (q *Question) figure(label message.Message, form MetricForm, n Number) Figure {
	return q.comparerOfAll().figure(label, form, pointOver(q.days, n), 0)
}

// figure judges a point, which also takes in window days before its own.
func (c comparer) figure(label message.Message, form MetricForm, p Point, window period.Day) Figure {
	f := Figure{
		Label: label, Days: p.Days, Form: form, Value: p.exact(), State: p.State,
		key: label.String(), steps: dayAndWeek, final: c.final(p), early: p.Days.From-window < c.logged.From,
	}
	if hour, ok := period.ParseHour(p.Period); ok {
		f.Hour = &hour
	}
	if !c.framed {
		f.Days, f.Hour, f.final, f.early = c.question.ownDays(), nil, p.State == Complete, false
	}
	if f.Days == period.Monthly.Of(f.Days.From) {
		f.steps = everyStep
	}
	f.Unfinished = f.State == Partial && f.Days.To >= c.question.Today()
	return f
}

// ownDays spans the periods within the queries. With none it is today, whose tags and values they read.
func (q *Question) ownDays() period.Range {
	own := q.OwnPeriods()
	if len(own) == 0 {
		return period.Daily.Of(q.Today())
	}
	return spanOf(own)
}

// exact is the rate of a point that has one, else its value, else its count.
func (p Point) exact() Value {
	switch {
	case p.Base != nil:
		return fractionOf(p.Count, p.Base.Count)
	case p.Value.IsZero():
		return fractionOf(p.Count, new(int64(1)))
	}
	return p.Value
}

// stepsOf is the steps of a figure that is one period of a unit, or several.
func stepsOf(unit period.Unit) []period.Unit {
	if unit == period.Weekly || unit == period.Monthly {
		return []period.Unit{unit}
	}
	return dayAndWeek
}

// addRows adds the first few figures of a ranking, with bars in proportion to the largest.
func (l *Lead) addRows(rows []Figure, all int) {
	var largest *big.Rat
	for _, row := range rows {
		if compareKnown(row.Value.Rat(), largest) > 0 {
			largest = row.Value.Rat()
		}
	}
	for _, row := range rows {
		if row.Bar = new(0.0); row.Value.Known() && row.Value.Rat().Sign() > 0 {
			row.Bar = quotient(row.Value.Rat(), largest)
		}
		l.Figures = append(l.Figures, row)
	}
	l.More = all - len(rows)
}

func firstFew[T any](all []T, most int) []T { return all[:min(most, len(all))] }

// lineOf is the series of some points.
func lineOf(name message.Message, points []Point) Line {
	line := Line{Name: name, Points: make([]Number, len(points))}
	for i, p := range points {
		line.Points[i] = Number{Value: p.exact(), State: p.State}
	}
	return line
}

// counterpartIn finds the counterpart of a figure over some days.
func counterpartIn(figures []Figure, like Figure, days period.Range) (Figure, bool) {
	at := slices.IndexFunc(figures, func(f Figure) bool {
		return f.key == like.key && f.Days == days && (f.Hour == nil || like.Hour != nil && f.Hour.Clock == like.Hour.Clock)
	})
	if at < 0 {
		return Figure{}, false
	}
	return figures[at], true
}

// keyOf tells values apart, and all of them from none.
func keyOf(values ...*string) (key string) {
	for _, value := range values {
		if key += ","; value != nil {
			key += strconv.Quote(*value)
		}
	}
	return key
}

// pointOn finds the counterpart of a figure among the points of a series.
func (c comparer) pointOn(points []Point, like Figure, days period.Range, window period.Day) (Figure, bool) {
	var figures []Figure
	for _, p := range points {
		if p.Days == days || !c.framed && figures == nil {
			f := c.figure(like.Label, like.Form, p, window)
			f.key = like.key
			figures = append(figures, f)
		}
	}
	return counterpartIn(figures, like, days)
}

// timeChart is a chart whose axis has the periods of some points.
func timeChart(form MetricForm, points []Point, lines ...Line) Chart {
	tick := func(p Point) message.Message {
		if hour, ok := period.ParseHour(p.Period); ok {
			return dates.Hour(hour)
		}
		return dates.Days(p.Days)
	}
	first, last := points[0], points[len(points)-1]
	return Chart{Form: form, First: tick(first), Last: tick(last), Lines: lines, Days: period.Range{From: first.Days.From, To: last.Days.To}}
}
