package analysis

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// SearchedMenu reads the URL of a picker's search.
func SearchedMenu(params url.Values) (Menu, error) {
	menus := []Menu{eventMenu, startMenu, filterMenu, setMenu, usersMenu, additionMenu, prefixMenu, valueMenu(params.Get("event"), params.Get("dimension"))}
	menus = append(menus, candidateMenu, metricMenu, totalMenu, occurrenceMenu(params.Get("event")), groupMenu(params.Get("event"), params.Get("dimension")))
	for kind := range kindHeadings {
		menus = append(menus, nameMenu(kind))
	}
	at := slices.IndexFunc(menus, func(m Menu) bool { return m.key == params.Get("menu") })
	if at < 0 {
		return Menu{}, fault.Invalid("menu", "there is no menu %.40q to search", params.Get("menu"))
	}
	m := menus[at]
	m.draws.Text, m.chosen = strings.TrimSpace(params.Get("text")), params.Get("chosen")
	return m, nil
}

// Search is the request that finds the menu's choices.
func (m Menu) Search() service.SearchRequest { return m.draws }

// mostAddedValues keeps the values that can be added to a condition from pushing the other choices out of sight.
const mostAddedValues = 4

// Found words what a search has found as the menu's choices.
func (m Menu) Found(ctx context.Context, result *service.SearchResult) ui.Found {
	o := offer{names: result.Names, prefixes: result.Families, values: result.Values, text: m.draws.Text, language: locale.Of(ctx)}
	groups, changes := m.groups(o), m.valueChanges(o)
	best, exact := m.bestChoice(groups, o.language)
	found, more, count := ui.Found{Best: best.Value, Exact: exact}, result.More, 0
	if len(changes) > 0 && len(changes[1].Options) > mostAddedValues {
		changes[1].Options, more = changes[1].Options[:mostAddedValues], true
	}
	if len(changes) > 0 && len(changes[1].Options) > 0 && found.Best != "" {
		// What Enter takes stands first, so that it is not mistaken for adding the value.
		for i := range groups {
			groups[i].Options = slices.DeleteFunc(groups[i].Options, func(o ui.Option) bool { return o.Value == best.Value })
		}
		changes = slices.Insert(changes, 0, ui.Group{Label: message.Sense("heading of choices", "Instead"), Options: []ui.Option{best}})
	}
	for _, group := range slices.Concat(changes, groups) {
		if len(group.Options) > 0 {
			found.Groups, count = append(found.Groups, group), count+len(group.Options)
		}
	}
	switch x := m.typedQuery(); {
	case found.Best == "" && x != nil && !isName(x):
		found.Status = message.New("Enter runs this as a query.")
	case count == 0:
		found.Status = message.New("Nothing matches. Enter takes the text as it is.")
	case more:
		found.Status = message.New("There are more than these. Type any part of a name or value to find it.")
	default:
		found.Status = message.Plural(count, "%d choice.", "%d choices.")
	}
	return found
}

// typedQuery is the searched text as a query. It is nil if it is none, or if the menu's field takes none.
func (m Menu) typedQuery() query.Expr {
	if x, err := query.Parse(m.draws.Text); err == nil && !m.plain {
		return x
	}
	return nil
}

func isName(x query.Expr) bool {
	_, ok := x.(query.Name)
	return ok
}

// bestChoice is the choice that the text spells in full, or else the first. There is none for a blank text, nor for a
// query that is more than the beginning of a name or value: order or refund does not mean order_refund.
func (m Menu) bestChoice(groups []ui.Group, language *locale.Language) (best ui.Option, exact bool) {
	var options []ui.Option
	for _, group := range groups {
		options = append(options, group.Options...)
	}
	text, x := m.draws.Text, m.typedQuery()
	if text == "" || len(options) == 0 {
		return best, false
	}
	spelt := query.Quote(text)
	if x != nil {
		spelt = x.String()
	}
	spells := func(o ui.Option) bool {
		return o.Value == text || o.Value == spelt || slices.Contains(spellings(o, language), text)
	}
	if at := slices.IndexFunc(options, spells); at >= 0 {
		return options[at], true
	}
	switch x := x.(type) {
	case nil, query.Name, query.All:
		return options[0], false
	case query.Match:
		if m.draws.Values && len(x.Values) == 1 && !x.Negated {
			return options[0], false
		}
	}
	return best, false
}
