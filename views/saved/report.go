package saved

import (
	"net/url"

	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var reportsSection = layout.Section{
	Group: layout.SavedGroup,
	Path:  paths.Reports,
	Title: message.New("Reports"),
	Lead:  message.New("Saved questions, answered afresh each time they are opened."),
	Glyph: ui.ReportGlyph,
}

// ReportPage is a report's answer now, and its earlier ones.
type ReportPage struct {
	layout.Frame
	Answer   report.Answer
	History  report.History
	Exposure report.Exposure
}

func reportCSV(l layout.Links, id string) string { return savedCSV(l, paths.Report(id)) }

func savedCSV(l layout.Links, path string) string {
	return l.To(paths.API+path, url.Values{"format": {"csv"}})
}
