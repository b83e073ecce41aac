package analysis

import (
	"rollcall/service"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// daySlots names points that are one day each.
func daySlots(points []service.Point) []chart.Slot {
	format := "2 Jan"
	if len(points) > 366 {
		format = "Jan 2006"
	}
	slots := make([]chart.Slot, len(points))
	for i, point := range points {
		slots[i] = chart.Slot{Tick: point.Days.From.UTC().Format(format), Label: ui.Weekday(point.Days.From)}
	}
	return slots
}

// pointSeries makes each point a mark that opens its audience.
func pointSeries(l layout.Links, name string, points []service.Point) chart.Series {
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
