package data

import (
	"strings"

	"rollcall/service"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

func importTotals(s *importer.Summary) string {
	text := message.Count(s.Rows, "row").String() + " for " + message.Count(s.Users, "user").String()
	if s.From != nil {
		text += ", " + ui.Days(period.Range{From: *s.From, To: *s.To})
	}
	return text
}

// A link names at most linkedEvents events, and at most linkedDimensions dimensions get a link.
// Data of up to dailyCohorts days is shown as daily cohorts.
const (
	linkedEvents     = 12
	linkedDimensions = 3
	dailyCohorts     = 62
)

// labelledLink is the words and the URL of a link.
type labelledLink struct{ label, href string }

// importLinks leads to first questions about what was imported.
func importLinks(l layout.Links, s *importer.Summary) (links []labelledLink) {
	if s.From != nil {
		names := make([]string, min(len(s.Events), linkedEvents))
		for i := range names {
			names[i] = query.Quote(s.Events[i])
		}
		active := strings.Join(names, " or ")
		days := service.Scope{From: s.From.String(), To: s.To.String()}
		cohorts := service.RetentionRequest{Start: "first(" + active + ")", Return: active, Scope: days}
		switch length := *s.To - *s.From; {
		case length > 7*dailyCohorts:
			cohorts.Unit = string(period.Monthly)
		case length > dailyCohorts:
			cohorts.Unit = string(period.Weekly)
		}
		links = append(links,
			labelledLink{"See the overview", l.Ask(paths.Home, &service.OverviewRequest{Query: active, Scope: days})},
			labelledLink{"See retention", l.Ask(paths.Retention, &cohorts)})
	}
	for _, tag := range s.Tags {
		links = append(links, labelledLink{"See who has the tag", l.AudienceURL(service.CountRequest{Query: query.Quote(tag)})})
	}
	for _, name := range s.Dimensions[:min(len(s.Dimensions), linkedDimensions)] {
		links = append(links, labelledLink{"Users by " + name, l.Ask(paths.Breakdown, &service.BreakdownRequest{Query: "all", By: []string{name}})})
	}
	return links
}
