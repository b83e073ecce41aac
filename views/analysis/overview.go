package analysis

import (
	"slices"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// mostBars is the longest range that reads better as bars than as a line.
const mostBars = 14

func (p *overviewPage) query() ui.Field { return p.Field("q", "Event", p.Asked.Query, "") }

// overview is a result as it is drawn.
type overview struct {
	layout.Links
	*service.OverviewResult
	name string
	// today is zero for an answer that may be read on another day.
	today   period.Day
	history *period.Range
}

// drawn prepares the result for drawing. A report's answer has no catalog to ask,
// so the empty days at the start of its range are taken to lie before the data.
func (p *overviewPage) drawn() overview {
	r := p.Result
	o := overview{Links: p.Links, OverviewResult: r, name: p.Asked.Query}
	if !p.saved {
		o.today, o.history = p.today(), p.History
	} else if first := slices.IndexFunc(r.Points, func(point service.Point) bool { return barLength(point.Number) > 0 }); first > 0 {
		o.history = &period.Range{From: r.Points[first].Days.From, To: r.To}
	}
	return o
}

func (o overview) days() period.Range { return period.Range{From: o.From, To: o.Outcome.To} }

func (o overview) chart() chart.Chart {
	return chart.Chart{
		ID:     o.UniqueID("per-day"),
		Title:  "Users per day",
		Slots:  daySlots(o.Points),
		Series: []chart.Series{pointSeries(o.Links, o.name, o.Points)},
	}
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

// headlineWords are the phrases of one headline.
type headlineWords struct{ current, previous, comparable string }

func (o overview) words(h service.Headline) headlineWords {
	switch {
	case o.Outcome.To != o.today:
		return headlineWords{ui.Days(h.Current.Days), ui.Days(h.Previous.Days), ui.Days(h.Comparable.Days)}
	case h.Unit == period.Daily:
		return headlineWords{"Today so far", "Yesterday", "all of yesterday"}
	default:
		unit := string(h.Unit)
		days := message.Count(h.Comparable.Days.Len(), "full day").String()
		return headlineWords{"This " + unit + " so far", "All of last " + unit, "last " + unit + "’s first " + days}
	}
}

// compares reports whether a change is worth showing. Against days that began
// before the data did, it would pass the start of the log off as growth.
func (o overview) compares(h service.Headline) bool {
	return h.Change != nil && (o.history == nil || o.history.From <= h.Comparable.Days.From)
}
