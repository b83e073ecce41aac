package data

import (
	"strings"

	"rollcall/service"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/upload"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var importSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Import,
	Title: "Import",
	Lead:  "Bring in events, tags and dimensions from a file.",
	Glyph: ui.UploadGlyph,
}

// ImportPage asks for a file, and lists those that the server holds.
type ImportPage struct {
	layout.Form
	Uploads []upload.Upload
}

// uploadURL is the page of an upload, or one of its buttons.
func uploadURL(l layout.Links, u upload.Upload, button string) string {
	return l.To(paths.Upload(u.ID)+button, nil)
}

var stageNames = map[upload.Stage]string{
	upload.Ready: "Not imported yet", upload.Queued: "Waiting for another import", upload.Reading: "Reading", upload.Writing: "Writing",
	upload.Done: "Imported", upload.Failed: "Failed", upload.Cancelled: "Cancelled",
}

func importTotals(s *importer.Summary) string {
	text := message.Count(s.Rows, "row").String() + " for " + message.Count(s.Users, "user").String()
	if s.From != nil {
		text += ", " + ui.Days(period.Range{From: *s.From, To: *s.To})
	}
	return text
}

// The most events that a link names, dimensions that get a link, and days of daily cohorts.
const (
	linkedEvents     = 12
	linkedDimensions = 3
	dailyCohorts     = 62
)

// importLinks leads to what was imported.
func importLinks(l layout.Links, s *importer.Summary) (links []ui.Tab) {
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
			ui.Tab{Label: "See the overview", Href: l.Ask(paths.Home, &service.OverviewRequest{Query: active, Scope: days})},
			ui.Tab{Label: "See retention", Href: l.Ask(paths.Retention, &cohorts)})
	}
	for _, tag := range s.Tags {
		links = append(links, ui.Tab{Label: "See who has the tag", Href: l.AudienceURL(service.CountRequest{Query: query.Quote(tag)})})
	}
	for _, name := range s.Dimensions[:min(len(s.Dimensions), linkedDimensions)] {
		links = append(links, ui.Tab{Label: "Users by " + name, Href: l.Ask(paths.Breakdown, &service.BreakdownRequest{Query: "all", By: []string{name}})})
	}
	return links
}
