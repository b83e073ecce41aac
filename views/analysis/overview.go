package analysis

import (
	"cmp"
	"slices"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
)

// mostBars is the longest range that reads better as bars than as a line.
const mostBars = 14

// eventLabel stands before the menu of a form that asks about events.
var eventLabel = message.Sense("label of the event", "Users who did")

var usersPerDay = message.New("Users per day")

// overview is a result as it is drawn.
type overview struct {
	layout.Links
	*service.OverviewResult
	name string
	// today is zero for an answer that may be read on another day.
	today period.Day
}

func (p *overviewPage) drawn() overview {
	o := overview{Links: p.Links, OverviewResult: p.Result, name: p.Asked.Query}
	if !p.saved {
		o.today = p.today()
	}
	return o
}

// dates adds the days of the figures, if their week or month begins before the chart does.
func (p *overviewPage) dates() []wording.Term {
	terms, headlines := p.state.dates(), p.drawn().leading()
	figures := headlines[0].Current.Days
	for _, h := range headlines {
		figures.From = min(figures.From, h.Current.Days.From)
	}
	if figures.From >= p.Result.From || p.drawn().timeless() {
		return terms
	}
	at := 1
	if p.Result.Compared != nil { // the earlier range stays beside its own
		at++
	}
	return slices.Insert(terms, at, wording.DaysTerm("figures", message.New("Day, week and month"), figures))
}

func (o overview) days() period.Range { return period.Range{From: o.From, To: o.Outcome.To} }

func (o overview) chart() chart.Chart {
	c := chart.Chart{
		ID:     o.UniqueID("per-day"),
		Title:  usersPerDay,
		Slots:  pointSlots(period.Daily, o.Points),
		Series: []chart.Series{pointSeries(o.Links, message.Text(o.name), o.Points)},
	}
	if len(o.Previous) > 0 {
		earlier := pointSeries(o.Links, earlierName(message.Text(o.name), o.Compared), o.Previous)
		for i, point := range o.Previous {
			earlier.Points[i].Label, earlier.Points[i].Days = dates.WithWeekday(point.Days.From), point.Days
		}
		echo(&c, earlier, o.Compared)
	}
	return c
}

func (o overview) busiest() float64 {
	var most int64
	for _, point := range o.Points {
		if point.Count != nil {
			most = max(most, *point.Count)
		}
	}
	return float64(most)
}

// timeless reports whether every day has the same users, so that no figure is that of a day, a week or a month.
func (o overview) timeless() bool { return o.Headlines[0].Unlike == service.UnlikeTimeless }

// leading is the headlines up to the last finished day. An answer without one, or that was
// frozen without them, has those up to its last day, and the empty days at its start are taken to lie before the data.
func (o overview) leading() []service.Headline {
	if len(o.Finished) > 0 {
		return o.Finished
	}
	headlines := slices.Clone(o.Headlines)
	first := slices.IndexFunc(o.Points, func(point service.Point) bool { return barLength(point.Number) > 0 })
	for i, h := range headlines {
		headlines[i].Unlike = cmp.Or(h.Unlike, unlikeByState(h))
		if headlines[i].Unlike == "" && first > 0 && h.Comparable.Days.From < o.Points[first].Days.From {
			headlines[i].Unlike = service.UnlikeBeforeData
		}
	}
	return headlines
}

// label names the days of a headline's figure.
func (o overview) label(h service.Headline) message.Message {
	days := h.Current.Days
	switch {
	case h.Unit == period.Weekly:
		return message.New("Week up to %s", dates.Day(days.To))
	case h.Unit == period.Monthly:
		return message.New("Month up to %s", dates.Day(days.To))
	case days.To == o.today:
		return soFar[0]
	case days.To == o.today-1:
		return message.New("Yesterday, %s", dates.WithWeekday(days.To))
	default:
		return message.Sense("users of a day", "%s %s", dates.ShortWeekday(days.To.UTC().Weekday()), dates.Day(days.To))
	}
}

// underWay is a number that takes in unfinished days.
type underWay struct {
	name message.Message
	service.Number
}

// underWay lists the last unfinished day that has a count, and its week and month.
func (o overview) underWay() (numbers []underWay) {
	if len(o.Finished) == 0 || o.timeless() {
		return nil
	}
	next := o.Finished[0].Current.Days.To + 1
	points := []service.Point{o.Headlines[0].Current, o.Headlines[1].Current, o.Headlines[2].Current}
	for _, point := range o.Points {
		if point.Days.From >= next && point.Count != nil {
			points[0] = point
		}
	}
	if points[0].Days.From < next || points[0].Count == nil {
		return nil
	}
	today := points[0].Days.From
	for i, point := range points {
		name := message.New("%s so far", dates.Days(period.Range{From: point.Days.From, To: today}))
		if today == o.today {
			name = soFar[i]
		}
		if point.Days.Contains(today) {
			numbers = append(numbers, underWay{name, point.Number})
		}
	}
	return numbers
}

var soFar = []message.Message{message.New("Today so far"), message.New("This week so far"), message.New("This month so far")}
