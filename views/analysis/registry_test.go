package analysis

import (
	"reflect"
	"slices"
	"testing"

	"rollcall/service"
)

func TestEveryAnalysisThatCanBeSavedIsDrawn(t *testing.T) {
	for _, analysis := range service.Analyses() {
		if !analysis.Totals {
			continue
		}
		v := ViewOf(analysis.Name)
		if v == nil {
			t.Errorf("%s can be saved, but no view is registered for it", analysis.Name)
			continue
		}
		page, ok := v.NewPage().(saveable)
		if !ok {
			t.Errorf("%s can be saved, but its page has no tile method", analysis.Name)
			continue
		}
		page.SetResult(analysis.NewResult()) // panics if the page holds another type of result
	}
}

func TestEveryViewFitsAnAnalysis(t *testing.T) {
	exists := func(name string) bool {
		return slices.ContainsFunc(service.Analyses(), func(a service.Analysis) bool { return a.Name == name })
	}
	for _, v := range registered {
		name := v.Name
		if v.AlsoDraws != "" && (!exists(v.AlsoDraws) || registered[viewKey{name: v.AlsoDraws}] != nil) {
			t.Errorf("%s also draws %q, which must be an analysis with no view of its own", name, v.AlsoDraws)
		}
		if got, want := reflect.TypeOf(v.NewPage().Request()), reflect.TypeOf(v.Analysis().New()); got != want {
			t.Errorf("the page of %s holds a %s, want a %s", name, got, want)
		}
	}
}

func TestEverySectionIsCompleteAndHasItsOwnPath(t *testing.T) {
	titles := map[string]string{}
	for _, s := range Sections() {
		if s.Group == 0 || s.Title.IsZero() || s.Lead.IsZero() || s.Glyph == "" {
			t.Errorf("the section at %s lacks a group, a title, a lead or a glyph", s.Path)
		}
		if other, taken := titles[s.Path]; taken {
			t.Errorf("%s and %s are both at %s", other, s.Title, s.Path)
		}
		titles[s.Path] = s.Title.String()
	}
}
