package analysis

import (
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// periodSlots names some days, weeks or months.
func periodSlots(unit period.Unit, periods []period.Range) []chart.Slot {
	tick := dates.DayOfYear
	if unit == period.Monthly || len(periods) > 366 {
		tick = dates.Month
	}
	slots := make([]chart.Slot, len(periods))
	for i, days := range periods {
		slots[i] = chart.Slot{Tick: tick(days.From), Label: periodName(unit, days), Days: days}
	}
	return slots
}

func periodName(unit period.Unit, days period.Range) message.Message {
	switch unit {
	case period.Weekly:
		return dates.Days(days)
	case period.Monthly:
		return dates.LongMonth(days.From)
	default:
		return dates.WithWeekday(days.From)
	}
}

// pointSlots is periodSlots for the days of some points.
func pointSlots(unit period.Unit, points []service.Point) []chart.Slot {
	periods := make([]period.Range, len(points))
	for i, point := range points {
		periods[i] = point.Days
	}
	return periodSlots(unit, periods)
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

// rateMark is the mark of some users as a part of a whole, which opens those users. A whole of nobody leaves a gap.
func rateMark(l layout.Links, part service.Number, rate *float64, whole *int64) chart.Point {
	switch {
	case part.Count == nil:
		return chart.Point{Text: ui.StateName(part.State), Lost: part.State == service.Missing}
	case rate == nil:
		return chart.Point{Text: ui.Users(whole)}
	}
	mark := chart.Point{
		Value: rate, Partial: part.State == service.Partial, Href: l.UsersURL(part),
		Text: message.Text(ui.Rate(rate)), Detail: ratioWords(countText(part), ui.Users(whole)),
	}
	if mark.Partial {
		mark.Detail = message.Join("%s\n%s", []message.Message{mark.Detail, ui.StateName(part.State)})
	}
	return mark
}

func ratioWords(part, whole message.Message) message.Message {
	return message.Sense("ratio", "%s of %s", part, whole)
}
