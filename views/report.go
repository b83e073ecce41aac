package views

import (
	"fmt"
	"net/url"
	"time"

	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var reportsSection = section{paths.Reports, "Reports", "Saved questions, answered afresh each time they are opened.", ui.ReportGlyph}

// analysisSections has the page of each analysis that can be saved.
var analysisSections = map[string]section{
	"count": audienceSection, "narrowing": audienceSection, "overlap": overlapSection, "overview": overviewSection,
	"trend": trendSection, "retention": retentionSection, "breakdown": breakdownSection, "funnel": funnelSection,
	"lifecycle": lifecycleSection, "stickiness": stickinessSection, "streaks": streaksSection,
}

// headed is a page within a section that has a title of its own.
func (s section) headed(heading report.Heading) section {
	s.title, s.lead = heading.Title, heading.Description
	return s
}

// ReportsPage is the reports that a search found.
type ReportsPage struct {
	Frame
	Search  string
	Reports []report.Report
	// Failures says why a report's schedule failed, by its id.
	Failures map[string]string
}

// ReportPage is a report's answer now, and its earlier ones.
type ReportPage struct {
	Frame
	Answer  report.Answer
	History report.History
}

func (l Links) reportCSV(id string) string { return l.savedCSV(paths.Report(id)) }

func (l Links) savedCSV(path string) string {
	return l.To(paths.API+path, url.Values{"format": {"csv"}})
}

func (l Links) sharing(kind report.Kind, id string) string {
	return l.To(paths.Share, SubjectParams(report.Subject{Kind: kind, ID: id}))
}

// moment writes an instant in the store's zone.
func (f Frame) moment(t time.Time) string { return moment(t, f.Now.Location()) }

func (f Frame) savedWords(v report.Revision) string {
	words := "Saved " + f.moment(v.Updated)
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
		return capital(name)
	}
}
