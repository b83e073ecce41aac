package layout

import (
	"slices"

	"rollcall/service/message"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// Group is a heading in the sidebar.
type Group int

// The groups of the sidebar.
const (
	// MainGroup is the pages that most people come for. It stands first, and shows no heading.
	MainGroup Group = iota + 1
	SavedGroup
	AnalyseGroup
	UsersGroup
	DataGroup
	TeamGroup
	DeliveryGroup
)

var groupTitles = map[Group]message.Message{
	MainGroup:     message.Sense("sidebar", "Main"),
	SavedGroup:    message.Sense("sidebar", "Saved"),
	AnalyseGroup:  message.Sense("sidebar", "Analyse"),
	UsersGroup:    message.Sense("sidebar", "Users"),
	DataGroup:     message.Sense("sidebar", "Data"),
	TeamGroup:     message.Sense("sidebar", "Team"),
	DeliveryGroup: message.Sense("sidebar", "Delivery"),
}

// The entries of fixedGroups are always in sight. Of foldingGroups, one is open at a time, so the sidebar
// fits a small window however many pages there are.
var (
	fixedGroups   = []Group{MainGroup, SavedGroup}
	foldingGroups = []Group{AnalyseGroup, UsersGroup, DeliveryGroup, DataGroup, TeamGroup}
)

// openGroup is the folding group that a page opens with: its own, or else the one that is of most use.
func (f Frame) openGroup(current Section) Group {
	if slices.Contains(foldingGroups, current.Group) {
		return current.Group
	}
	if f.empty {
		return DataGroup
	}
	return foldingGroups[0]
}

// Section is an entry in the sidebar, and the heading of the pages that belong to it.
type Section struct {
	Group Group
	Path  string
	// Lead is the sentence under the title.
	Title, Lead message.Message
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
