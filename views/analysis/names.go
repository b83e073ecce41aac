package analysis

import (
	"rollcall/service"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// Names is the catalog.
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

// Kinds is the catalog as the menus need it.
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

// eventChoices is what can be followed through time.
func (names Names) eventChoices() []ui.Group {
	return []ui.Group{
		{Label: "Events", Options: names.queries(service.EventKind)},
		{Label: "Saved audiences", Options: names.queries(service.AudienceKind)},
	}
}

// filterChoices is what can narrow an analysis.
func (q Question) filterChoices() []ui.Group {
	groups := []ui.Group{
		{Label: "Saved audiences", Options: q.Names.queries(service.AudienceKind)},
		{Label: "Tags", Options: q.Names.queries(service.TagKind)},
	}
	for _, dimension := range q.Names.Of(service.DimensionKind) {
		group := ui.Group{Label: dimension.Name}
		for _, value := range q.DimensionValues[dimension.Name] {
			match := query.Match{Dimension: dimension.Name, Values: []query.Value{{Text: value}}}
			group.Options = append(group.Options, ui.Option{Value: match.String(), Label: dimension.Name + " = " + value})
		}
		groups = append(groups, group)
	}
	return groups
}
