package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// mostTrendStats is how many large numbers fit side by side.
const mostTrendStats = 4

var (
	trendMeasures = []ui.Option{
		{Label: "Users"},
		{Value: string(service.Rolling7), Label: "Rolling 7-day users"},
		{Value: string(service.Rolling30), Label: "Rolling 30-day users"},
		{Value: string(service.DAUOfWAU), Label: "DAU / WAU"},
		{Value: string(service.DAUOfMAU), Label: "DAU / MAU"},
	}
	trendTitles = map[service.Measure]string{
		service.Rolling7:  "Users in the 7 days up to each day",
		service.Rolling30: "Users in the 30 days up to each day",
		service.DAUOfWAU:  "Each day’s users, as a share of those in the 7 days up to it",
		service.DAUOfMAU:  "Each day’s users, as a share of those in the 30 days up to it",
	}
)

func (p *trendPage) queries() []ui.Field { return p.fields("q", "Series", p.Asked.Queries) }

// nextSeries is a blank series after the last: choosing something in it adds one.
func (p *trendPage) nextSeries() ui.Field {
	f := p.Field("q", "Add a series", "", "Add a series")
	f.Index = len(p.Asked.Queries)
	return f
}

func (p *trendPage) measure() ui.Field {
	if p.Asked.Measure == string(service.Users) {
		return p.Field("measure", "Measure", "", "")
	}
	return p.Field("measure", "Measure", p.Asked.Measure, "")
}

func (p *trendPage) unit() ui.Field { return p.Field("unit", "Unit", p.Asked.Unit, "") }

// trend is a result as it is drawn.
type trend struct {
	layout.Links
	*service.TrendResult
}

func (t trend) title() string { return cmp.Or(trendTitles[t.Measure], "Users per "+string(t.Unit)) }

func (t trend) about() string {
	about := ui.Days(period.Range{From: t.From, To: t.Outcome.To})
	if previous := t.Series[0].Previous; len(previous) > 0 {
		about += ", against " + ui.Days(period.Range{From: previous[0].Days.From, To: previous[len(previous)-1].Days.To})
	}
	if t.By != "" {
		about += ", split by " + t.By
	}
	return about
}

func (t trend) text(point service.Point) string {
	if t.Measure.IsRate() {
		return ui.Rate(point.Rate)
	}
	return ui.Count(point.Count)
}

// names labels the series.
func (t trend) names() []chart.Label {
	return labelsOf(t.Series, func(series service.Series) string { return series.Name })
}

// daysOf names a point of a headline, which may have only the first days of its period.
func (t trend) daysOf(point service.Point) string {
	if point.Days != t.Unit.Of(point.Days.From) {
		return ui.Days(point.Days)
	}
	return t.when(point)
}

func (t trend) slots() []chart.Slot {
	points := t.Series[0].Points
	slots := daySlots(points)
	for i, point := range points {
		slots[i].Label = t.when(point)
		if t.Unit == period.Monthly {
			slots[i].Tick = point.Days.From.UTC().Format("Jan 2006")
		} else if hour, ok := period.ParseHour(point.Period); ok && t.From == t.Outcome.To {
			slots[i].Tick = fmt.Sprintf("%02d:00", hour.Clock)
		} else if ok && t.Outcome.To-t.From < 7 { // past a week, ticks are a day or more apart
			slots[i].Tick = fmt.Sprintf("%s %02d:00", hour.Day.UTC().Format("Mon"), hour.Clock)
		}
	}
	return slots
}

func (t trend) when(point service.Point) string {
	switch t.Unit {
	case period.Hourly:
		hour, _ := period.ParseHour(point.Period)
		return fmt.Sprintf("%s, %02d:00", ui.Weekday(hour.Day), hour.Clock)
	case period.Weekly:
		return ui.Days(point.Days)
	case period.Monthly:
		return point.Days.From.UTC().Format("January 2006")
	default:
		return ui.Weekday(point.Days.From)
	}
}

func (t trend) chart() chart.Chart {
	c := chart.Chart{ID: t.UniqueID("trend"), Title: t.title(), Slots: t.slots()}
	if t.Measure.IsRate() {
		c.Scale = chart.Rates
	}
	for _, series := range t.Series {
		c.Series = append(c.Series, t.line(series.Name, series.Points))
		if len(series.Previous) > 0 {
			earlier := t.line(series.Name+", previous period", series.Previous)
			// In an answer that was frozen, one of the two periods may have an hour more.
			points := make([]chart.Point, len(c.Slots))
			copy(points, earlier.Points)
			earlier.Points, earlier.Earlier = points, true
			c.Series = append(c.Series, earlier)
		}
	}
	return c
}

func (t trend) line(name string, points []service.Point) chart.Series {
	series := pointSeries(t.Links, name, points)
	for i, point := range points {
		mark := &series.Points[i]
		if point.Skipped {
			*mark = chart.Point{}
			continue
		}
		if mark.Label = t.when(point); point.Base != nil && point.Count != nil {
			mark.Value, mark.Text = point.Rate, ui.Rate(point.Rate)
			if mark.Detail = ui.Count(point.Count) + " of " + ui.Users(point.Base.Count); mark.Partial {
				mark.Detail += ", partial"
			}
		}
	}
	return series
}

// latestOf is the index of the point that a series leads with. An answer that was frozen without naming it leads with its last complete one.
func latestOf(series service.Series) int {
	for i, point := range slices.Backward(series.Points) {
		if point.Period == series.Latest || series.Latest == "" && point.State == service.Complete {
			return i
		}
	}
	return len(series.Points) - 1
}
