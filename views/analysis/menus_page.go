package analysis

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// LikelyEvents matches the events from which pages make their first questions.
var LikelyEvents = []*regexp.Regexp{signInLike, signUpLike, cartLike, purchaseLike}

// Mentions reads each parameter of a URL in every way in which it could name something: as a name, as a query, and as
// one of the menus of conditions.
func Mentions(params url.Values) (mentions []query.Expr) {
	for param, values := range params {
		row, namesRow := strings.CutSuffix(param, ".name")
		for _, text := range values {
			mentions = append(mentions, query.Name{Name: text})
			if x, err := query.Parse(text); err == nil {
				mentions = append(mentions, x)
			}
			if name, ok := strings.CutPrefix(text, AddName); ok {
				mentions = append(mentions, query.Name{Name: name})
			}
			if prefix, ok := strings.CutPrefix(text, AddFamily); ok || namesRow && params.Has(row+".family") {
				mentions = append(mentions, query.Family{Prefix: prefix})
			}
		}
	}
	return mentions
}

// FirstMentions lists the family or the saved audience that a page will choose if its request leaves that open.
// The page needs the days of the events behind it.
func FirstMentions(request service.Request, names Names) (mentions []query.Expr) {
	var texts []string
	switch request := request.(type) {
	case *service.BreakdownRequest:
		if first := *request; first.Query == "" {
			suggestBreakdown(&first, names)
			texts = []string{first.Query}
		}
	case *service.OverlapRequest:
		if len(withoutBlanks(slices.Clone(request.Queries))) < 2 {
			texts = firstFew(suggestSets(names), 2)
		}
	}
	for _, text := range texts {
		x, _ := query.Parse(text)
		if name, isName := x.(query.Name); isName {
			if found, _ := names.Find(name.Name); found.Kind != service.AudienceKind {
				continue
			}
		}
		mentions = append(mentions, x)
	}
	return mentions
}

// listsWhole reports whether the page knows all the choices of a menu.
func (q Question) listsWhole(m Menu) bool {
	kinds := slices.Clone(m.draws.Kinds)
	if m.draws.Families {
		kinds = append(kinds, service.EventKind, service.TagKind)
	}
	if m.draws.Dimension != "" {
		_, listed := q.DimensionValues[m.draws.Dimension]
		return listed
	}
	if m.draws.Values {
		if kinds = append(kinds, service.DimensionKind); len(q.DimensionValues) < len(q.Names.Of(service.DimensionKind)) {
			return false
		}
	}
	return !slices.ContainsFunc(kinds, func(kind service.Kind) bool { return slices.Contains(q.Shortened, kind) })
}

// choices is what the page knows of a menu's choices.
func (q Question) choices(m Menu) []ui.Group {
	return m.groups(offer{names: q.Names, families: q.Names.Families(), prefixes: q.Names.familyPrefixes(), values: q.DimensionValues})
}

// queryChoices is choices for a menu of queries, with the changes to the values of the chosen one.
func (q Question) queryChoices(m Menu, f ui.Field) []ui.Group {
	m.chosen = f.Value
	changes := m.valueChanges(offer{values: q.DimensionValues})
	if len(changes) > 0 && len(changes[0].Options) > 0 { // it has several values, and so is no other choice
		changes = slices.Insert(changes, 0, ui.Group{Label: "Chosen", Options: ui.Options([]string{f.Value})})
	}
	return append(q.choices(m), changes...)
}

func (q Question) searchURL(m Menu) string {
	params := url.Values{"menu": {m.key}}
	if m.draws.Dimension != "" {
		params.Set("dimension", m.draws.Dimension)
	}
	return q.To(paths.Choices, params)
}
