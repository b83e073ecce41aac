package analysis

import (
	"cmp"
	"slices"
	"strconv"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service/message"
	"rollcall/service/period"
)

func (r *TrendResult) lead(q *Question) Lead {
	var window period.Day
	if r.Measure != Users {
		window = r.Measure.window() - 1
	}
	shown, comparers := firstFew(r.Series, mostRows), q.witness.series[q]
	lead := Lead{More: len(r.Series) - len(shown)}
	var axes []string
	for i, s := range shown {
		c, form := comparers[i], cmp.Or(s.Form, CountForm)
		if r.Measure.IsRate() {
			form = RateForm
		}
		latest := slices.IndexFunc(s.Points, func(p Point) bool { return p.Period == s.Latest })
		f := c.figure(s.title(), form, s.Points[latest], window)
		if f.key = s.key(); c.framed {
			f.steps = stepsOf(r.Unit)
		} else if q.dates.framed { // the question's own periods may be those of another series
			f.steps = nil
		}
		if s.Headline == nil {
			lead.Figures = append(lead.Figures, f)
		} else {
			lead.Figures = append(lead.Figures, c.withHeadlines(f, *s.Headline)...)
		}

		// Counts share an axis, and so do shares. Revenue beside a rate would flatten the rate.
		axis := string(form)
		if form == AmountForm || form == RatioForm {
			axis = s.Query
		}
		if !slices.Contains(axes, axis) {
			axes, lead.Charts = append(axes, axis), append(lead.Charts, timeChart(form, s.Points))
		}
		chart := &lead.Charts[slices.Index(axes, axis)]
		chart.Lines = append(chart.Lines, lineOf(s.title(), s.Points))
	}
	lead.find = func(like Figure, days period.Range) (Figure, bool) {
		at := slices.IndexFunc(r.Series, func(s Series) bool { return s.key() == like.key })
		if at < 0 {
			return Figure{}, false
		}
		return comparers[at].pointOn(r.Series[at].Points, like, days, window)
	}
	return lead
}

func (s Series) key() string { return strconv.Quote(s.Query) + keyOf(s.Value) }

// keyOf tells values apart, and all of them from none.
func keyOf(values ...*string) (key string) {
	for _, value := range values {
		if key += ","; value != nil {
			key += strconv.Quote(*value)
		}
	}
	return key
}

// title words a metric as its menus do.
func (s Series) title() message.Message {
	switch value := valueWords(s.Value); {
	case s.Form == "", s.Name == value.String():
		return s.NameWords()
	case s.Name == s.Query:
		return wording.MetricTitle(s.Query)
	default:
		return message.Sense("query and value", "%s: %s", wording.MetricTitle(s.Query), value)
	}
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
	return among(figures, like, days)
}

// timeChart is a chart whose axis has the periods of some points.
func timeChart(form MetricForm, points []Point, lines ...Line) Chart {
	tick := func(p Point) message.Message {
		if hour, ok := period.ParseHour(p.Period); ok {
			return wording.Hour(hour)
		}
		return dates.Days(p.Days)
	}
	first, last := points[0], points[len(points)-1]
	return Chart{Form: form, First: tick(first), Last: tick(last), Lines: lines, Days: period.Range{From: first.Days.From, To: last.Days.To}}
}
