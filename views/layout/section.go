package layout

import (
	"slices"

	"rollcall/views/paths"
	"rollcall/views/ui"
)

// Group is a heading in the sidebar.
type Group string

// The headings of the sidebar.
const (
	MainGroup    Group = "Main"
	AnalyseGroup Group = "Analyse"
	SavedGroup   Group = "Saved"
	UsersGroup   Group = "Users"
	DataGroup    Group = "Data"
	TeamGroup    Group = "Team"
)

// groups is the order of the sidebar's headings.
var groups = []Group{MainGroup, AnalyseGroup, SavedGroup, UsersGroup, DataGroup, TeamGroup}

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
