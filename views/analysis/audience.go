package analysis

import (
	"net/url"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// EditingParam names the saved audience whose definition the menus are changing.
const EditingParam = "editing"

// URL is the page with its menus as a query.
func (p *AudiencePage) URL() string {
	params := service.Params(&p.Asked)
	if p.Editing != "" {
		params.Set(EditingParam, p.Editing)
	}
	return p.Again(paths.Audience, params)
}

func (p *AudiencePage) query() ui.Field { return p.Field("q", "Query", p.Asked.Query, "") }

// shownFields names the parameters that show their own mistakes.
func (p *AudiencePage) shownFields() []string {
	fields := []string{"q", "where", "from", "to"}
	if p.Problem != nil && strings.HasPrefix(p.Problem.Field, "row") {
		fields = append(fields, p.Problem.Field)
	}
	return fields
}

// whole is the query with its filter, or nil if either has a mistake.
func (p *AudiencePage) whole() query.Expr {
	x, _ := query.Parse(p.Asked.Query)
	where, _ := query.Parse(p.Asked.Where) // nil if blank
	return query.Join(query.And, x, where)
}

// follows reports whether the query has a family, or a name of these kinds, with no period of its own.
func (p *AudiencePage) follows(kinds ...service.Kind) (found bool) {
	query.Walk(p.whole(), func(x query.Expr) bool {
		switch x := x.(type) {
		case query.During:
			return false
		case query.Family:
			found = true
		case query.Name:
			name, _ := p.Names.Find(x.Name)
			found = found || slices.Contains(kinds, name.Kind)
		}
		return true
	})
	return found
}

// usesRange reports whether the date range may bear on the count. Beside
// "in the last 7 days" alone, it would read as a second, different period.
func (p *AudiencePage) usesRange() bool {
	return p.Problem != nil || p.follows(service.EventKind, service.AudienceKind)
}

// onward is a question about the same users.
type onward struct {
	label, href string
	glyph       ui.Glyph
}

func (p *AudiencePage) onward() []onward {
	var links []onward
	if !p.TotalsOnly {
		links = append(links, onward{"List or export them", p.MembersURL(p.Asked), ui.ListGlyph})
	}
	if dimensions := p.Names.Of(service.DimensionKind); len(dimensions) > 0 {
		request := service.BreakdownRequest{Query: p.Asked.Query, By: []string{dimensions[0].Name}, Scope: p.Asked.Scope}
		links = append(links, onward{"Break them down", p.Ask(paths.Breakdown, &request), ui.BarsGlyph})
	}
	whole := p.whole().String()
	if p.follows(service.EventKind) {
		request := service.TrendRequest{Queries: []string{whole}}
		links = append(links, onward{"See the trend", p.Ask(paths.Trend, &request), ui.GrowthGlyph})
	} else if len(p.Names.Of(service.EventKind)) > 0 {
		// A set that is the same on every day has no trend, but what its users do has.
		request := service.TrendRequest{Scope: service.Scope{Where: whole}}
		links = append(links, onward{"See the trend of their activity", p.Ask(paths.Trend, &request), ui.GrowthGlyph})
	}
	overlap := service.OverlapRequest{Queries: []string{p.Asked.Query}, Scope: p.Asked.Scope}
	links = append(links, onward{"Compare with another set", p.Ask(paths.Overlap, &overlap), ui.OverlapGlyph})
	if p.TotalsOnly {
		return links
	}
	save := onward{"Save as an audience", p.To(paths.NewAudience, url.Values{"query": {whole}}), ui.BookmarkGlyph}
	if p.Editing != "" {
		save.label, save.href = "Save as "+p.Editing, p.To(paths.EditAudience, url.Values{"name": {p.Editing}, "query": {whole}})
	}
	tag := onward{"Save as a tag", p.Ask(paths.Snapshot, &p.Asked), ui.TagGlyph}
	return append(links, save, tag)
}

// difference says how many users a number has more or fewer than another.
func difference(before, after service.Number) string {
	switch {
	case before.Count == nil || after.Count == nil:
		return ""
	case *after.Count < *before.Count:
		return ui.Count(new(*before.Count-*after.Count)) + " fewer"
	case *after.Count > *before.Count:
		return ui.Count(new(*after.Count-*before.Count)) + " more"
	default:
		return "no change"
	}
}
