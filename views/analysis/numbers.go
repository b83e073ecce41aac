package analysis

import (
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// barSeries makes each number a mark that opens its audience. A known one gets the detail as a line of its tooltip.
func barSeries(l layout.Links, name string, numbers []service.Number, detail func(i int) string) chart.Series {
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
			series.Points[i].Detail = strings.TrimSpace(detail(i) + "\n" + point.Detail)
		}
	}
	return series
}

// barLength is a count for drawing and ordering, where an unknown one takes no room.
func barLength(n service.Number) float64 {
	if n.Count == nil {
		return 0
	}
	return float64(*n.Count)
}

// rangeWords is a result's days as a sentence says them.
func rangeWords(o service.Outcome) string {
	if o.From == o.To {
		return "on " + ui.Day(o.To)
	}
	return "in " + ui.Days(period.Range{From: o.From, To: o.To})
}
