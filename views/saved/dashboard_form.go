package saved

import (
	"slices"

	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// DashboardForm is a dashboard that is being arranged. Its buttons redraw it, and only Save stores it.
type DashboardForm struct {
	layout.Form
	Typed TypedDashboard
	// Saved is the dashboard as it is stored now, and nil for a new one.
	Saved *report.Dashboard
	// Reports is every saved report.
	Reports []report.Report
}

// TypedDashboard is the form's fields, and the button that sent it.
type TypedDashboard struct {
	report.Layout
	Version int `form:"version"`
	// Another is a report to put last, whichever button was pressed.
	Another string `form:"another"`
	Add     bool   `form:"add"`
	// Up, Down and Remove number a tile from 1.
	Up     int `form:"up"`
	Down   int `form:"down"`
	Remove int `form:"remove"`
}

// Arranging reports whether a button other than Save sent the form.
func (t TypedDashboard) Arranging() bool { return t.Add || t.Up != 0 || t.Down != 0 || t.Remove != 0 }

// Arrange does what the button asks, and drops the tiles of reports that have been deleted.
func (p *DashboardForm) Arrange() {
	t := &p.Typed
	switch n := len(t.Tiles); {
	case t.Up > 1 && t.Up <= n:
		slices.Reverse(t.Tiles[t.Up-2 : t.Up])
	case t.Down > 0 && t.Down < n:
		slices.Reverse(t.Tiles[t.Down-1 : t.Down+1])
	case t.Remove > 0 && t.Remove <= n:
		t.Tiles = slices.Delete(t.Tiles, t.Remove-1, t.Remove)
	}
	t.Tiles = slices.DeleteFunc(append(t.Tiles, report.Tile{Report: t.Another}), func(tile report.Tile) bool { return p.reportOf(tile) == nil })
}

func (p *DashboardForm) reportOf(tile report.Tile) *report.Report {
	if i := slices.IndexFunc(p.Reports, func(r report.Report) bool { return r.ID == tile.Report }); i >= 0 {
		return &p.Reports[i]
	}
	return nil
}

// addableReports offers the reports that have no tile yet.
func (p *DashboardForm) addableReports() (options []ui.Option) {
	for _, r := range p.Reports {
		if !slices.ContainsFunc(p.Typed.Tiles, func(tile report.Tile) bool { return tile.Report == r.ID }) {
			options = append(options, ui.Option{Value: r.ID, Label: r.Title})
		}
	}
	return options
}

// actionAndCancelURLs is where the form is sent, and where cancelling leads.
func (p *DashboardForm) actionAndCancelURLs() (action, back string) {
	if p.Saved == nil {
		return p.To(paths.NewDashboard, nil), p.To(paths.Dashboards, nil)
	}
	return p.To(paths.Dashboard(p.Saved.ID)+paths.EditSuffix, nil), p.To(paths.Dashboard(p.Saved.ID), nil)
}
