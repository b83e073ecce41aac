package layout

import (
	"slices"

	"rollcall/views/paths"
	"rollcall/views/ui"
)

// Group is a heading in the sidebar.
type Group string

// The groups of the sidebar.
const (
	// MainGroup is the pages that most people come for. It stands first, and shows no heading.
	MainGroup    Group = "Main"
	SavedGroup   Group = "Saved"
	AnalyseGroup Group = "Analyse"
	UsersGroup   Group = "Users"
	DataGroup    Group = "Data"
	TeamGroup    Group = "Team"
)

// The entries of fixedGroups are always in sight. Of foldingGroups, one is open at a time, so the sidebar
// fits a small window however many pages there are.
var (
	fixedGroups   = []Group{MainGroup, SavedGroup}
	foldingGroups = []Group{AnalyseGroup, UsersGroup, DataGroup, TeamGroup}
)

// openGroup is the folding group that a page opens with: its own, or else the first.
func (s Section) openGroup() Group {
	if slices.Contains(foldingGroups, s.Group) {
		return s.Group
	}
	return foldingGroups[0]
}

// Section is an entry in the sidebar, and the heading of the pages that belong to it.
type Section struct {
	Group Group
	Path  string
	// Lead is the sentence under the title.
	Title, Lead string
	Glyph       ui.Glyph
}

// sectionsIn lists the entries of a group that the actor may open.
func (f Frame) sectionsIn(group Group) []Section {
	return slices.DeleteFunc(slices.Clone(f.Sections), func(s Section) bool { return s.Group != group || !f.CanOpen(s.Path) })
}

// sectionAt finds the section of a page. The home page stands for the overview.
func (f Frame) sectionAt(path string) Section {
	if path == paths.Home {
		path = paths.Overview
	}
	for _, s := range f.Sections {
		if s.Path == path {
			return s
		}
	}
	return Section{}
}
