package saved

import (
	"fmt"
	"net/url"
	"time"

	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var reportsSection = layout.Section{
	Group: layout.SavedGroup,
	Path:  paths.Reports,
	Title: "Reports",
	Lead:  "Saved questions, answered afresh each time they are opened.",
	Glyph: ui.ReportGlyph,
}

// titled is the section of a report's or dashboard's own page, which bears its title.
func titled(s layout.Section, heading report.Heading) layout.Section {
	s.Title, s.Lead = heading.Title, heading.Description
	return s
}

// ReportsPage is the reports that a search found.
type ReportsPage struct {
	layout.Frame
	Search  string
	Reports []report.Report
	// Failures says why a report's schedule failed, by its id.
	Failures map[string]string
}

// ReportPage is a report's answer now, and its earlier ones.
type ReportPage struct {
	layout.Frame
	Answer  report.Answer
	History report.History
}

func reportCSV(l layout.Links, id string) string { return savedCSV(l, paths.Report(id)) }

func savedCSV(l layout.Links, path string) string {
	return l.To(paths.API+path, url.Values{"format": {"csv"}})
}

func shareURL(l layout.Links, kind report.Kind, id string) string {
	return l.To(paths.Share, SubjectParams(report.Subject{Kind: kind, ID: id}))
}

// localTime writes an instant in the store's zone.
func localTime(f layout.Frame, t time.Time) string { return moment(t, f.Now.Location()) }

func savedWords(f layout.Frame, v report.Revision) string {
	words := "Saved " + localTime(f, v.Updated)
	if v.Editor != "" {
		words += " by " + v.Editor
	}
	if v.Author != v.Editor {
		words += ", made by " + v.Author
	}
	return words
}

func weekdayName(number int) string { return time.Weekday(number % 7).String() }

func scheduleWords(s *report.Schedule) string {
	switch s.Every {
	case period.Weekly:
		return fmt.Sprintf("Every %s at %s", weekdayName(s.On), s.At)
	case period.Monthly:
		return fmt.Sprintf("On day %d of every month at %s", s.On, s.At)
	default:
		return "Every day at " + s.At
	}
}

// paramLabel names a parameter for someone who has never read a URL.
func paramLabel(name string) string {
	switch name {
	case "q":
		return "Users"
	case "where":
		return "Among"
	case "by":
		return "Split by"
	default:
		return ui.Capital(name)
	}
}
