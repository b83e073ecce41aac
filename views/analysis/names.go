package analysis

import (
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// Names is the events, tags, dimensions and saved audiences that a page knows: all of a kind that has few,
// and otherwise some, with those that its question mentions.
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

// Catalog is the names for the menus of conditions.
func (names Names) Catalog() builder.Catalog {
	catalog := make(builder.Catalog, len(names))
	for _, name := range names {
		catalog[name.Name] = name
	}
	return catalog
}

func (names Names) options() []ui.Option {
	options := make([]ui.Option, len(names))
	for i, name := range names {
		options[i] = ui.Option{Value: name.Name, Label: message.Text(name.Name)}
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

// familyQueries turns prefixes into queries such as page:*.
func familyQueries(prefixes []string) (queries []string) {
	for _, prefix := range prefixes {
		queries = append(queries, query.Family{Prefix: prefix}.String())
	}
	return queries
}
