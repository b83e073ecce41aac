// Package saved draws reports, dashboards and share links, and what a visitor
// with a link sees. The answers in them are drawn by package analysis.
package saved

import "rollcall/views/layout"

// Sections lists this package's entries in the sidebar.
func Sections() []layout.Section {
	return []layout.Section{dashboardsSection, reportsSection, linksSection}
}
