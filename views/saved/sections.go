// Package saved draws reports, dashboards and share links, and what a visitor
// with a link sees. The answers in them are drawn by package analysis.
package saved

import (
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// Sections lists this package's entries in the sidebar.
func Sections() []layout.Section {
	return []layout.Section{dashboardsSection, reportsSection, linksSection}
}

// titled is the section of a report's or dashboard's own page, which bears its title.
func titled(s layout.Section, heading report.Heading) layout.Section {
	s.Title, s.Lead = message.Text(heading.Title), message.Text(heading.Description)
	return s
}
