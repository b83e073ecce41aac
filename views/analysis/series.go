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
		slots[i] = chart.Slot{Tick: tick(point.Days.From), Label: dates.WithWeekday(point.Days.From), Days: point.Days}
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

// valueMark is the mark of a metric's value, which opens the users of its first term.
func valueMark(l layout.Links, d ui.Digits, n service.Number) chart.Point {
	switch {
	case n.Value.Known():
		return chart.Point{Value: n.Value.Float(), Partial: n.State == service.Partial, Href: l.UsersURL(n), Text: d.Words(n.Value), Detail: ui.StateName(n.State)}
	case n.State == service.Missing, n.State == service.Future:
		return chart.Point{Text: ui.StateName(n.State), Lost: n.State == service.Missing}
	default:
		return chart.Point{Text: ui.Users(nil), Detail: whyUnknown(n)}
	}
}

// scaleOf is the axis for the values of a metric.
func scaleOf(form service.MetricForm) chart.Scale {
	switch form {
	case service.ShareForm:
		return chart.Rates
	case service.CountForm:
		return chart.Counts
	default:
		return chart.Decimals
	}
}

// barSeries makes each number a mark that opens its audience. A known one gets the detail as a line of its tooltip.
func barSeries(l layout.Links, name message.Message, numbers []service.Number, detail func(i int) message.Message) chart.Series {
	points := make([]service.Point, len(numbers))
	for i, number := range numbers {
		points[i].Number = number
	}
	series := pointSeries(l, name, points)
	hatched := anyComplete(numbers)
	for i, point := range series.Points {
		series.Points[i].Partial = point.Partial && hatched
		if point.Value != nil {
			lines := slices.DeleteFunc([]message.Message{detail(i), point.Detail}, message.Message.IsZero)
			series.Points[i].Detail = message.Join("%s\n%s", lines)
		}
	}
	return series
}

// valueBars is barSeries for the values of a metric.
func valueBars(l layout.Links, name message.Message, d ui.Digits, numbers []service.Number) chart.Series {
	series := chart.Series{Name: name}
	for _, n := range numbers {
		mark := valueMark(l, d, n)
		mark.Partial = mark.Partial && anyComplete(numbers)
		series.Points = append(series.Points, mark)
	}
	return series
}

// anyComplete reports whether partial bars are to be hatched, to set them apart from complete ones. With none of those, the answer's badge says it.
func anyComplete(numbers []service.Number) bool {
	return slices.ContainsFunc(numbers, func(n service.Number) bool { return n.State == service.Complete })
}
