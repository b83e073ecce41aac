package data

import (
	"strings"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

func importTotals(s *importer.Summary) message.Message {
	rows, users := message.Count(s.Rows, "row"), message.Count(s.Users, "user")
	if s.From == nil {
		return message.Sense("rows and users", "%s for %s", rows, users)
	}
	return message.Sense("rows, users and days", "%s for %s, %s", rows, users, dates.Days(period.Range{From: *s.From, To: *s.To}))
}

// importOutcome is the headline of an import that is done.
func importOutcome(s *importer.Summary) message.Message {
	imported := message.Paragraph(message.New("Imported %s.", ui.Strong(importTotals(s))), amountSums(s))
	if s.Skipped == 0 {
		return imported
	}
	return message.Paragraph(imported, message.Sense("bad rows", "Skipped %s.", message.Count(s.Skipped, "bad row")))
}

// A link names at most linkedEvents events, and at most linkedDimensions dimensions get a link.
// Data of up to dailyCohorts days is shown as daily cohorts.
const (
	linkedEvents     = 12
	linkedDimensions = 3
	dailyCohorts     = 62
)

// labelledLink is the words and the URL of a link.
type labelledLink struct {
	label message.Message
	href  string
}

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
			labelledLink{message.New("See the overview"), l.Ask(paths.Home, &service.OverviewRequest{Query: active, Scope: days})},
			labelledLink{message.New("See retention"), l.Ask(paths.Retention, &cohorts)})
		// Of several events, the summary does not tell which have the amount.
		if len(s.Events) == 1 && len(s.Amounts) > 0 && !s.Amounts[0].Total.IsZero() {
			name := s.Amounts[0].Name
			sums := service.TrendRequest{Metrics: []string{"sum(" + active + ", " + query.Quote(name) + ")"}, Unit: cohorts.Unit, Scope: days}
			links = append(links, labelledLink{message.New("See %s over time", name), l.Ask(paths.Trend, &sums)})
		}
	}
	for _, tag := range s.Tags {
		links = append(links, labelledLink{message.New("See who has the tag"), l.AudienceURL(service.CountRequest{Query: query.Quote(tag)})})
	}
	for _, name := range s.Dimensions[:min(len(s.Dimensions), linkedDimensions)] {
		links = append(links, labelledLink{message.New("Users by %s", name), l.Ask(paths.Breakdown, &service.BreakdownRequest{Query: "all", By: []string{name}})})
	}
	return links
}
