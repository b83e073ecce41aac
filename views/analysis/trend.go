package analysis

import (
	"context"
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// mostTrendStats is how many large numbers fit side by side.
const mostTrendStats = 4

var (
	trendMeasures = []ui.Option{
		{Label: userCount},
		{Value: string(service.Rolling7), Label: message.New("Rolling 7-day users")},
		{Value: string(service.Rolling30), Label: message.New("Rolling 30-day users")},
		{Value: string(service.DAUOfWAU), Label: message.New("DAU / WAU")},
		{Value: string(service.DAUOfMAU), Label: message.New("DAU / MAU")},
	}
	trendTitles = map[service.Measure]message.Message{
		service.Rolling7:  message.New("Users in the 7 days up to each day"),
		service.Rolling30: message.New("Users in the 30 days up to each day"),
		service.DAUOfWAU:  message.New("Each day’s users, as a share of those in the 7 days up to it"),
		service.DAUOfMAU:  message.New("Each day’s users, as a share of those in the 30 days up to it"),
	}
)

func (p *trendPage) queries() []ui.Field {
	return p.fields("q", message.New("Series"), p.Asked.Queries)
}

// nextSeries is a blank series after the last: choosing something in it adds one.
func (p *trendPage) nextSeries() ui.Field {
	add := message.New("Add a series")
	f := p.Field("q", add, "", add)
	f.Index = len(p.Asked.Queries)
	return f
}

func (p *trendPage) measure() ui.Field {
	f := p.Field("measure", message.New("Measure"), p.Asked.Measure, message.Message{})
	if f.Value == string(service.Users) {
		f.Value = ""
	}
	return f
}

// trend is a result as it is drawn.
type trend struct {
	layout.Links
	*service.TrendResult
	// id is that of the chart.
	id string
	// digits says how each metric is written.
	digits map[string]ui.Digits
}

func newTrend(l layout.Links, r *service.TrendResult) trend {
	return trend{l, r, l.UniqueID("trend"), digitsOfMetrics(r)}
}

func (t trend) title() message.Message {
	if slices.ContainsFunc(t.Series, isMetric) {
		return t.metricsTitle()
	}
	if title, ok := trendTitles[t.Measure]; ok {
		return title
	}
	return message.New("Users per %s", t.Unit.Noun())
}

func (t trend) about() message.Message {
	about := daysAgainst(period.Range{From: t.From, To: t.Outcome.To}, t.Series[0].Previous)
	if t.By != "" {
		about = message.New("%s, split by %s", about, splitName(t.By))
	}
	return about
}

func (t trend) text(series service.Series, point service.Point) string {
	if isMetric(series) {
		return t.digits[series.Query].Text(point.Value.Rat())
	}
	if t.Measure.IsRate() {
		return ui.Rate(point.Rate)
	}
	return ui.Count(point.Count)
}

// figure is a point as a large number.
func (t trend) figure(series service.Series, point service.Point) message.Message {
	if isMetric(series) {
		return t.digits[series.Query].Headline(point.Value)
	}
	if t.Measure.IsRate() {
		return message.Text(ui.Rate(point.Rate))
	}
	return ui.Headline(point.Count)
}

// names labels the series.
func (t trend) names(ctx context.Context) []chart.Label {
	return chart.LabelsOf(ctx, t.Series, seriesName)
}

// daysOf names a point of a headline, which may have only the first days of its period.
func (t trend) daysOf(point service.Point) message.Message {
	if point.Days != t.Unit.Of(point.Days.From) {
		return dates.Days(point.Days)
	}
	return t.when(point)
}

func (t trend) slots() []chart.Slot {
	points := t.Series[0].Points
	slots := pointSlots(t.Unit, points)
	if t.Unit != period.Hourly {
		return slots
	}
	for i, point := range points {
		hour, _ := period.ParseHour(point.Period)
		if slots[i].Label = t.when(point); t.From == t.Outcome.To {
			slots[i].Tick = message.Text(dates.Clock(hour))
		} else if t.Outcome.To-t.From < 7 { // past a week, ticks are a day or more apart
			slots[i].Tick = dates.HourOfWeek(hour)
		}
	}
	return slots
}

func (t trend) when(point service.Point) message.Message {
	if hour, ok := period.ParseHour(point.Period); ok {
		return message.Sense("date and time", "%s, %s", dates.WithWeekday(hour.Day), dates.Clock(hour))
	}
	return periodName(t.Unit, point.Days)
}

func (t trend) chart() chart.Chart {
	c := chart.Chart{ID: t.id, Title: t.title(), Slots: t.slots()}
	if first := t.Series[0]; isMetric(first) {
		c.Scale = chart.ScaleOf(first.Form)
	} else if t.Measure.IsRate() {
		c.Scale = chart.Rates
	}
	for _, series := range t.Series {
		c.Series = append(c.Series, t.line(series, seriesName(series), series.Points))
		if len(series.Previous) > 0 {
			echo(&c, t.line(series, earlierName(seriesName(series), t.Compared), series.Previous), t.Compared)
		}
	}
	return c
}

func (t trend) line(of service.Series, name message.Message, points []service.Point) chart.Series {
	series := pointSeries(t.Links, name, points)
	for i, point := range points {
		mark := &series.Points[i]
		if point.Skipped {
			*mark = chart.Point{}
			continue
		}
		if isMetric(of) {
			*mark = valueMark(t.Links, t.digits[of.Query], point.Number)
		}
		mark.Days = point.Days
		if mark.Label = t.when(point); point.Base != nil && point.Count != nil {
			mark.Value, mark.Text = point.Rate, message.Text(ui.Rate(point.Rate))
			if mark.Detail = ratioWords(countText(point.Number), ui.Users(point.Base.Count)); mark.Partial {
				mark.Detail = message.New("%s, partial", mark.Detail)
			}
		}
	}
	return series
}

// countLink is a number of the table, which opens its users.
func (t trend) countLink(n service.Number) message.Message {
	return numberLink(t.Links, n, ui.Element("span", "count", countText(n)))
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
