package analysis

import (
	"fmt"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/ui"
)

// rangeTabs links to the same question over each of the usual ranges.
func (q Question) rangeTabs(path string, request service.Request) []ui.Tab {
	var tabs []ui.Tab
	found := false // two ranges can be the same days; the first stands for both
	add := func(label, from, to string, days period.Range) {
		params := service.Params(request)
		params.Set("from", from)
		params.Set("to", to)
		current := !found && q.Outcome != nil && q.days() == days
		found = found || current
		tabs = append(tabs, ui.Tab{Label: label, Href: q.questionURL(path, params), Current: current})
	}
	if q.offerYesterday {
		add("Yesterday", "yesterday", "yesterday", period.Daily.Of(q.today()-1))
	}
	for _, n := range []period.Day{7, 30, 90} {
		add(fmt.Sprintf("%d days", n), fmt.Sprintf("today-%dd", n-1), "today", period.Range{From: q.today() - n + 1, To: q.today()})
	}
	add("Last month", "last month", "last month", period.Monthly.Of(period.Monthly.Add(q.today(), -1)))
	if q.History != nil {
		to := q.History.To.String()
		if q.History.To == q.today() {
			to = "today" // so that a report of it goes on growing
		}
		add("All data", q.History.From.String(), to, *q.History)
	}
	return tabs
}
