package analysis

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	view "rollcall/views/analysis"
)

// mostIgnored is the most parameters of one address that get a note each.
const mostIgnored = 5

// ignoredParams has a note for each parameter of a page's address that its request has not taken in.
// The request must be as it was bound, before the page suggests anything.
func ignoredParams(params url.Values, page view.Page) (notes []message.Message) {
	taken := service.Params(page.Request())
	for _, name := range slices.Sorted(maps.Keys(params)) {
		values := slices.Compact(slices.DeleteFunc(slices.Clone(params[name]), func(value string) bool { return value == "" }))
		switch {
		case len(values) <= len(taken[name]), strings.HasPrefix(name, "_"), view.UsesParam(page, name):
		case len(notes) == mostIgnored:
			return append(notes, message.New("More parameters of the address were ignored."))
		case len(params[name]) > 1 && taken.Has(name):
			notes = append(notes, message.New("The address gives %q several times, and only the first was used.", name))
		default:
			notes = append(notes, message.New("The address has the parameter %.40q, which this page ignored.", name))
		}
	}
	return notes
}
