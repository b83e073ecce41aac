package report

import (
	"context"
	"slices"

	"rollcall/service/message"
)

// Exposure says through which live links a change to a report or a dashboard reaches people who have no login.
type Exposure struct {
	Subject Subject
	// Linked says that the subject has a live link of its own.
	Linked bool
	// Dashboards is those with a live link that show the subject, if it is a report.
	Dashboards []Dashboard
}

// Public reports whether any live link shows the subject.
func (e Exposure) Public() bool { return e.Linked || len(e.Dashboards) > 0 }

// Notes says in sentences what is public. There are none if nothing is.
func (e Exposure) Notes() (notes []message.Message) {
	if e.Linked && e.Subject.Kind == DashboardKind {
		notes = append(notes, message.New("This dashboard is public: whoever has its live link sees every report on it, and every change that is saved."))
	} else if e.Linked {
		notes = append(notes, message.New("This report is public: whoever has its live link sees it, and every change that is saved."))
	}
	titles := make([]message.Message, len(e.Dashboards))
	for i, dashboard := range e.Dashboards {
		titles[i] = message.New("“%s”", dashboard.Title)
	}
	if len(titles) > 0 {
		notes = append(notes, message.New("This report is public through a dashboard: whoever has a live link to %s sees it, and every change that is saved.",
			message.Join("%s or %s", titles)))
	}
	return notes
}

// Exposure finds the live links that show a report or a dashboard.
func (r *Reports) Exposure(ctx context.Context, subject Subject) (Exposure, error) {
	links, err := r.links.All(ctx)
	live := map[Subject]bool{}
	for _, link := range links {
		if !link.Frozen && !link.expired(r.now()) {
			live[link.Subject] = true
		}
	}
	exposure := Exposure{Subject: subject, Linked: live[subject]}
	if len(live) == 0 || subject.Kind != ReportKind || err != nil {
		return exposure, err
	}
	dashboards, err := r.Dashboards(ctx)
	for _, dashboard := range dashboards {
		if live[Subject{DashboardKind, dashboard.ID}] && slices.ContainsFunc(dashboard.Tiles, func(tile Tile) bool { return tile.Report == subject.ID }) {
			exposure.Dashboards = append(exposure.Dashboards, dashboard)
		}
	}
	return exposure, err
}
