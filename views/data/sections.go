// Package data draws the pages that bring data in and look after it: import,
// attached keys, names and tags, memory, and the guide to the API.
package data

import "rollcall/views/layout"

// Sections lists this package's entries in the sidebar.
func Sections() []layout.Section {
	return []layout.Section{importSection, sourcesSection, attachedSection, dataSection, memorySection, apiSection}
}
