package web

import (
	"slices"

	analysisview "rollcall/views/analysis"
	dataview "rollcall/views/data"
	"rollcall/views/layout"
	savedview "rollcall/views/saved"
	teamview "rollcall/views/team"
)

// sidebar gathers the entries of the sidebar. Within each of its groups they keep this order.
func sidebar() []layout.Section {
	return slices.Concat(analysisview.Sections(), savedview.Sections(), dataview.Sections(), teamview.Sections())
}
