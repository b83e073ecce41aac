package analysis

import (
	"net/url"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// The parameters of the Audience page besides its request's and its menus'.
const (
	// EditingParam names the saved audience whose definition the menus are changing.
	EditingParam = "editing"
	// DraftParam holds what else was typed in the form of an audience, to which the page hands it back.
	DraftParam = "draft"
	// RunTextParam is sent by the button beside the query as text.
	RunTextParam = "run-text"
	// DisagreeParam is sent by a form whose menus and text were both changed, and RunMenusParam by the button beside those menus.
	DisagreeParam = "disagree"
	RunMenusParam = "run-menus"
)

// URL is the page's address, with the query as text in place of the menus' parameters.
func (p *AudiencePage) URL() string {
	params := service.Params(&p.Asked)
	if p.Editing != "" {
		params.Set(EditingParam, p.Editing)
	}
	return p.questionURL(paths.Audience, p.withDraft(params))
}

func (p *AudiencePage) withDraft(params url.Values) url.Values {
	if p.Draft != "" {
		params.Set(DraftParam, p.Draft)
	}
	return params
}

func (p *AudiencePage) query() ui.Field {
	return p.Field("q", message.New("Query"), p.Asked.Query, message.Message{})
}

// shownFields names the parameters that show their own mistakes.
func (p *AudiencePage) shownFields() []string {
	fields := []string{"q", "where", "from", "to"}
	if p.Problem != nil && strings.HasPrefix(p.Problem.Field, "row") {
		fields = append(fields, p.Problem.Field)
	}
	return fields
}

// filteredQuery is the query joined with its filter. A part that has a mistake is left out.
func (p *AudiencePage) filteredQuery() query.Expr {
	x, _ := query.Parse(p.Asked.Query)
	where, _ := query.Parse(p.Asked.Where) // nil if blank
	return query.Join(query.And, x, where)
}

// hasOpenPeriod reports whether the query has a family, or a name of these kinds, with no period of its own.
func (p *AudiencePage) hasOpenPeriod(kinds ...service.Kind) bool {
	return hasUndated(p.filteredQuery(), func(text string) bool {
		name, _ := p.Names.Find(text)
		return slices.Contains(kinds, name.Kind)
	})
}

// usesRange reports whether the date range may bear on the count. Beside
// "in the last 7 days" alone, it would read as a second, different period.
func (p *AudiencePage) usesRange() bool {
	return p.Problem != nil || p.hasOpenPeriod(service.EventKind, service.AudienceKind)
}

// followUp is a link to another question about the same users.
type followUp struct {
	label message.Message
	href  string
	glyph ui.Glyph
}

func (p *AudiencePage) followUps() []followUp {
	var links []followUp
	if !p.TotalsOnly {
		links = append(links, followUp{message.New("List or export them"), p.MembersURL(p.Asked), ui.ListGlyph})
	}
	if dimensions := p.Names.Of(service.DimensionKind); len(dimensions) > 0 {
		request := service.BreakdownRequest{Query: p.Asked.Query, By: []string{dimensions[0].Name}, Scope: p.Asked.Scope}
		links = append(links, followUp{message.New("Break them down"), p.Ask(paths.Breakdown, &request), ui.BarsGlyph})
	}
	whole := p.filteredQuery().String()
	if p.hasOpenPeriod(service.EventKind) {
		request := service.TrendRequest{Queries: []string{whole}}
		if p.days().Len() > 1 { // one day would be a trend of one point
			request.From, request.To = p.Asked.From, p.Asked.To
		}
		links = append(links, followUp{message.New("See the trend"), p.Ask(paths.Trend, &request), ui.GrowthGlyph})
	} else if len(p.Names.Of(service.EventKind)) > 0 {
		// A set that is the same on every day has no trend, but what its users do has.
		request := service.TrendRequest{Scope: service.Scope{Where: whole}}
		links = append(links, followUp{message.New("See the trend of their activity"), p.Ask(paths.Trend, &request), ui.GrowthGlyph})
	}
	overlap := service.OverlapRequest{Queries: []string{p.Asked.Query}, Scope: p.Asked.Scope}
	links = append(links, followUp{message.New("Compare with another set"), p.Ask(paths.Overlap, &overlap), ui.OverlapGlyph})
	if p.TotalsOnly {
		return links
	}
	links = append(links, p.saveLinks()...)
	return append(links,
		followUp{message.New("Save as a tag"), p.Ask(paths.Snapshot, &p.Asked), ui.TagGlyph},
		followUp{message.New("Start a campaign"), p.Ask(paths.NewCampaign, &p.Asked), ui.SendGlyph})
}

// saveLinks leads to the form of an audience of the users who were counted. If that takes dates, a second link leaves them out.
func (p *AudiencePage) saveLinks() []followUp {
	label, path, params := message.New("Save as an audience"), paths.NewAudience, p.withDraft(url.Values{})
	if p.Editing != "" {
		label, path = message.New("Save as %s", p.Editing), paths.EditAudience
		params.Set("name", p.Editing)
	}
	link := func(label message.Message, text string) followUp {
		params.Set("query", text)
		return followUp{label, p.To(path, params), ui.BookmarkGlyph}
	}
	dated, undated := p.datedQuery().String(), p.filteredQuery().String()
	links := []followUp{link(label, dated)}
	if undated != dated {
		links = append(links, link(message.New("Save without the dates"), undated))
	}
	return links
}
