package saved

import (
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var dashboardsSection = layout.Section{
	Group: layout.SavedGroup,
	Path:  paths.Dashboards,
	Title: message.New("Dashboards"),
	Lead:  message.New("Saved reports, side by side on one page."),
	Glyph: ui.TilesGlyph,
}

// DashboardPage is a dashboard with its answers.
type DashboardPage struct {
	layout.Frame
	Dashboard report.Dashboard
	Showing   *report.Showing
	Exposure  report.Exposure
	// Home says that it is the home page.
	Home bool
	// Unused says that it is a starter dashboard that is not yet sent, shared or the home page.
	Unused bool
	// Fixed says that it is a starter dashboard whose dates do not move.
	Fixed bool
}

func (p *DashboardPage) tileCSV(tile int) string {
	return reportCSV(p.Links, p.Showing.Tiles[tile].Answer.Report.ID)
}
