package analysis

import (
	"net/url"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// SearchedMenu reads the URL of a picker's search.
func SearchedMenu(params url.Values) (Menu, error) {
	menus := []Menu{eventMenu, startMenu, filterMenu, setMenu, usersMenu, additionMenu, prefixMenu, valueMenu(params.Get("dimension"))}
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
func (m Menu) Found(result *service.SearchResult) ui.Found {
	o := offer{names: result.Names, prefixes: result.Families, values: result.Values, text: m.draws.Text}
	for _, prefix := range result.Families {
		o.families = append(o.families, query.Family{Prefix: prefix}.String())
	}
	var found ui.Found
	more, count := result.More, 0
	groups, changes := m.groups(o), m.valueChanges(o)
	if len(changes) > 0 && len(changes[1].Options) > mostAddedValues {
		changes[1].Options, more = changes[1].Options[:mostAddedValues], true
	}
	for _, group := range slices.Concat(changes, groups) {
		if len(group.Options) > 0 {
			found.Groups, count = append(found.Groups, group), count+len(group.Options)
		}
	}
	found.Best = bestChoice(groups, o.text)
	switch {
	case count == 0:
		found.Status = "Nothing matches. Enter takes the text as it is."
	case more:
		found.Status = "There are more than these. Type any part of a name or value to find it."
	default:
		found.Status = message.New("%s.", message.Count(count, "choice")).String()
	}
	return found
}

// bestChoice is the value of the choice that reads as the text, or else of the first. There is none for a blank text.
func bestChoice(groups []ui.Group, text string) string {
	var options []ui.Option
	for _, group := range groups {
		options = append(options, group.Options...)
	}
	if text == "" || len(options) == 0 {
		return ""
	}
	at := slices.IndexFunc(options, func(o ui.Option) bool { return o.Value == text || o.Label == text })
	return options[max(at, 0)].Value
}
