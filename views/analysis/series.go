package analysis

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// daySlots names points that are one day each.
func daySlots(points []service.Point) []chart.Slot {
	tick := dates.DayOfYear
	if len(points) > 366 {
		tick = dates.Month
	}
	slots := make([]chart.Slot, len(points))
	for i, point := range points {
		slots[i] = chart.Slot{Tick: tick(point.Days.From), Label: dates.WithWeekday(point.Days.From)}
	}
	return slots
}

// pointSeries makes each point a mark that opens its audience.
func pointSeries(l layout.Links, name message.Message, points []service.Point) chart.Series {
	series := chart.Series{Name: name, Points: make([]chart.Point, len(points))}
	for i, point := range points {
		if point.Count == nil {
			series.Points[i] = chart.Point{Text: ui.StateName(point.State), Lost: point.State == service.Missing}
			continue
		}
		series.Points[i] = chart.Point{
			Value:   new(float64(*point.Count)),
			Partial: point.State == service.Partial,
			Href:    l.UsersURL(point.Number),
			Text:    ui.Users(point.Count),
			Detail:  ui.StateName(point.State),
		}
	}
	return series
}

// barSeries makes each number a mark that opens its audience. A known one gets the detail as a line of its tooltip.
func barSeries(l layout.Links, name message.Message, numbers []service.Number, detail func(i int) message.Message) chart.Series {
	points := make([]service.Point, len(numbers))
	for i, number := range numbers {
		points[i].Number = number
	}
	series := pointSeries(l, name, points)
	// Hatching sets partial bars apart from complete ones. With none of those, the answer's badge says it.
	hatched := slices.ContainsFunc(numbers, func(n service.Number) bool { return n.State == service.Complete })
	for i, point := range series.Points {
		series.Points[i].Partial = point.Partial && hatched
		if point.Value != nil {
			lines := slices.DeleteFunc([]message.Message{detail(i), point.Detail}, message.Message.IsZero)
			series.Points[i].Detail = message.Join("%s\n%s", lines)
		}
	}
	return series
}
