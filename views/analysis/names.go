package analysis

import (
	"strings"

	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// Names is the events, tags, dimensions and saved audiences that a page knows: those of a [service.Shortlist].
type Names []service.Name

// Of keeps the names of one kind.
func (names Names) Of(kind service.Kind) Names {
	var kept Names
	for _, name := range names {
		if name.Kind == kind {
			kept = append(kept, name)
		}
	}
	return kept
}

// Find looks a name up.
func (names Names) Find(name string) (service.Name, bool) {
	for _, n := range names {
		if n.Name == name {
			return n, true
		}
	}
	return service.Name{}, false
}

// Kinds maps each name to its kind, for the menus of conditions.
func (names Names) Kinds() builder.Kinds {
	kinds := make(builder.Kinds, len(names))
	for _, name := range names {
		kinds[name.Name] = name.Kind
	}
	return kinds
}

func (names Names) options() []ui.Option {
	options := make([]ui.Option, len(names))
	for i, name := range names {
		options[i] = ui.Option{Value: name.Name, Label: name.Name}
	}
	return options
}

// queries offers each name of a kind as the query that names it.
func (names Names) queries(kind service.Kind) []ui.Option {
	options := names.Of(kind).options()
	for i := range options {
		options[i].Value = query.Quote(options[i].Value)
	}
	return options
}

// Families lists a query, such as page:*, for each prefix up to a colon that several events or tags share.
func (names Names) Families() []string {
	var families []string
	sizes := map[string]int{}
	for _, name := range names {
		prefix, _, found := strings.Cut(name.Name, ":")
		if !found || name.Kind != service.EventKind && name.Kind != service.TagKind {
			continue
		}
		if sizes[prefix]++; sizes[prefix] == 2 {
			families = append(families, query.Family{Prefix: prefix + ":"}.String())
		}
	}
	return families
}
