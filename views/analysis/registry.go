// Package analysis draws the pages that ask a question about users, their answers
// wherever those are shown, and the pages of saved audiences.
//
// An analysis is registered once, in a file of its own, by a call of register from
// an init function. That gives it a page, an entry in the sidebar, and a drawing in
// reports, dashboards and share links. stickiness.templ is a short one to copy.
package analysis

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"rollcall/service"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// View says how one analysis of the service is shown.
type View struct {
	// Name is the analysis's name in [service.Analyses].
	Name string
	// AlsoDraws names a second analysis, which has no page of its own. Its reports are drawn and reopened by this one.
	AlsoDraws string
	// WithParam makes this a second view of its analysis, for the questions that have that parameter.
	WithParam string
	// After names a later analysis that such a view follows in the sidebar.
	After string
	// Section is the page's heading and its entry in the sidebar. A blank Path stands for "/" and the Name.
	Section layout.Section
	// WithoutEvents says that a store with only tags or dimensions is enough for the page to answer.
	WithoutEvents bool

	analysis service.Analysis
	// place is that of the analysis in the service's list.
	place int
	// empty returns a page of the analysis's own type.
	empty func() Page
}

// registered holds the views. It does not change once the program has started.
var registered = map[viewKey]*View{}

type viewKey struct{ name, withParam string }

// register adds the view of an analysis whose page is of type P.
func register[P any, Pointer interface {
	*P
	Page
}](v View) {
	key := viewKey{v.Name, v.WithParam}
	if registered[key] != nil {
		panic("the analysis " + v.Name + " has two views")
	}
	all := service.Analyses()
	at := slices.IndexFunc(all, func(a service.Analysis) bool { return a.Name == v.Name })
	if at < 0 {
		panic("the view " + v.Name + " has no analysis in the service")
	}
	v.analysis, v.place = all[at], max(at, slices.IndexFunc(all, func(a service.Analysis) bool { return a.Name == v.After }))
	v.Section.Path = cmp.Or(v.Section.Path, "/"+v.Name)
	v.empty = func() Page { return Pointer(new(P)) }
	registered[key] = &v
}

// Views lists the pages of the analyses, in the order of [service.Analyses].
func Views() []*View {
	return slices.SortedFunc(maps.Values(registered), func(a, b *View) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.WithParam, b.WithParam))
	})
}

// ViewOf finds the view that usually draws an analysis. It is nil if none does.
func ViewOf(analysis string) *View { return viewFor(analysis, nil) }

// viewFor finds the view that draws one question of an analysis.
func viewFor(analysis string, params url.Values) (found *View) {
	for _, v := range Views() {
		if analysis != "" && (v.Name == analysis || v.AlsoDraws == analysis) && (v.WithParam == "" || params.Get(v.WithParam) != "") {
			found = v
		}
	}
	return found
}

// Analysis is the service's entry for the view.
func (v *View) Analysis() service.Analysis { return v.analysis }

// NewPage returns a page with a blank request.
func (v *View) NewPage() Page {
	page := v.empty()
	page.basics().view = v
	return page
}

// CanAnswer reports whether a store with these names has anything for the page to ask about.
func (v *View) CanAnswer(names Names) bool {
	if !v.WithoutEvents {
		names = names.Of(service.EventKind)
	}
	return len(names) > 0
}

// Sections lists this package's entries in the sidebar: the pages that count
// users, the saved audiences and formulas, and then the pages that name users.
func Sections() []layout.Section {
	var counting, naming []layout.Section
	for _, v := range Views() {
		if v.Analysis().NamesUsers {
			naming = append(naming, v.Section)
		} else {
			counting = append(counting, v.Section)
		}
	}
	return slices.Concat(counting, []layout.Section{audiencesSection, formulasSection}, naming)
}

// ReportSection is the section of the page on which a report is asked.
// It is zero for an analysis that cannot be saved.
func ReportSection(d report.Definition) layout.Section {
	if v := viewFor(d.Analysis, SavedParams(d)); v != nil && v.Analysis().Totals {
		return v.Section
	}
	return layout.Section{}
}
