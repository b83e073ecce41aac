// Package team draws the pages about access: login, setup, people, tokens and the activity log.
package team

import "rollcall/views/layout"

// Sections lists this package's entries in the sidebar.
func Sections() []layout.Section {
	return []layout.Section{peopleSection, tokensSection, logSection}
}
