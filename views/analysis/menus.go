package analysis

import (
	"maps"
	"slices"
	"strings"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// Menu is one way to offer names or values. A page lists its choices if they are few, and otherwise has them searched.
type Menu struct {
	// key names the menu in the URL of a search.
	key string
	// draws says what the choices are made of. Its Text is blank.
	draws  service.SearchRequest
	groups func(offer) []ui.Group
	// plain says that the field takes a name or a value as it is, and no query.
	plain bool
	// chosen is the value of the menu's field.
	chosen string
}

// offer is what a menu's choices are made of: all that a page knows, or what a search has found.
type offer struct {
	names Names
	// prefixes is the beginnings of the families' names.
	prefixes []string
	values   map[string][]string
	// text is what was searched for, and language is its reader's.
	text     string
	language *locale.Language
}

func ofKinds(kinds ...service.Kind) service.SearchRequest { return service.SearchRequest{Kinds: kinds} }

var (
	// eventMenu offers the names that can be followed through time.
	eventMenu = Menu{key: "event", draws: ofKinds(service.EventKind, service.AudienceKind), groups: func(o offer) []ui.Group {
		return []ui.Group{o.queries(service.EventKind), o.queries(service.AudienceKind)}
	}}
	startMenu = Menu{key: "start", draws: eventMenu.draws, groups: offer.starts}
	// filterMenu offers what can narrow a question.
	filterMenu = Menu{
		key: "filter", groups: offer.filters,
		draws: service.SearchRequest{Kinds: []service.Kind{service.AudienceKind, service.TagKind}, Values: true},
	}
	// setMenu offers the sets that can be compared.
	setMenu = Menu{
		key: "set", groups: func(o offer) []ui.Group { return append([]ui.Group{o.queries(service.EventKind)}, o.filters()...) },
		draws: service.SearchRequest{Kinds: []service.Kind{service.EventKind, service.AudienceKind, service.TagKind}, Values: true},
	}
	// usersMenu offers the users who can be divided.
	usersMenu = Menu{
		key: "users", groups: offer.users,
		draws: service.SearchRequest{Kinds: setMenu.draws.Kinds, Families: true},
	}
	// additionMenu offers the conditions that can be added to a group.
	additionMenu = Menu{
		key: "addition", groups: offer.additions,
		draws: service.SearchRequest{Kinds: []service.Kind{service.EventKind, service.DimensionKind, service.TagKind, service.AudienceKind}, Families: true},
	}
	prefixMenu = Menu{key: "prefix", plain: true, draws: service.SearchRequest{Families: true}, groups: func(o offer) []ui.Group {
		return []ui.Group{{Label: message.Sense("heading of choices", "Families"), Options: ui.Options(o.prefixes)}}
	}}
)

var kindHeadings = map[service.Kind]message.Message{
	service.EventKind: message.Sense("heading of choices", "Events"), service.TagKind: message.Sense("heading of choices", "Tags"),
	service.DimensionKind: message.Sense("heading of choices", "Dimensions"), service.AudienceKind: message.Sense("heading of choices", "Saved audiences"),
}

// nameMenu offers the names of one kind as they are, and not as queries.
func nameMenu(kind service.Kind) Menu {
	return Menu{key: string(kind) + "-name", plain: true, draws: ofKinds(kind), groups: func(o offer) []ui.Group {
		return []ui.Group{{Label: kindHeadings[kind], Options: o.names.Of(kind).options()}}
	}}
}

// valueMenu offers the values of one dimension, or given an event those of one of its properties.
func valueMenu(event, dimension string) Menu {
	return Menu{key: "value", plain: true, draws: service.SearchRequest{Values: true, Event: event, Dimension: dimension}, groups: func(o offer) []ui.Group {
		return []ui.Group{{Label: message.Text(dimension), Options: ui.Options(o.values[dimension])}}
	}}
}

// queries offers each name of a kind as the query that names it.
func (o offer) queries(kind service.Kind) ui.Group {
	return ui.Group{Label: kindHeadings[kind], Options: o.names.queries(kind)}
}

// fixed offers those that were searched for among choices that every store has.
func (o offer) fixed(label message.Message, options ...ui.Option) ui.Group {
	text := strings.ToLower(strings.TrimSpace(o.text))
	return ui.Group{Label: label, Options: slices.DeleteFunc(options, func(option ui.Option) bool {
		return text != "" && !slices.ContainsFunc(spellings(option, o.language), func(label string) bool {
			return strings.Contains(strings.ToLower(label), text)
		})
	})}
}

// spellings is the labels by which a choice can be typed: the one that its reader sees, and the English one.
func spellings(option ui.Option, language *locale.Language) []string {
	return []string{language.Say(option.Label), option.Label.String()}
}

// starts offers each event and saved audience twice: done at all, and done for the first time.
func (o offer) starts() []ui.Group {
	did, first := ui.Group{Label: message.Sense("heading of choices", "Each time")}, ui.Group{Label: message.Sense("heading of choices", "For the first time")}
	for _, n := range slices.Concat(o.names.Of(service.EventKind), o.names.Of(service.AudienceKind)) {
		name := query.Name{Name: n.Name}
		did.Options = append(did.Options, ui.Option{Value: name.String(), Label: message.Sense("start of a cohort", "did %s", n.Name)})
		first.Options = append(first.Options, ui.Option{Value: query.First{X: name, Unit: period.Daily}.String(), Label: message.Sense("start of a cohort", "first did %s", n.Name)})
	}
	return []ui.Group{did, first}
}

func (o offer) filters() []ui.Group {
	return append([]ui.Group{o.queries(service.AudienceKind), o.queries(service.TagKind)}, o.matches()...)
}

// matches offers a condition for each value of each dimension or property.
func (o offer) matches() (groups []ui.Group) {
	for _, dimension := range slices.Sorted(maps.Keys(o.values)) {
		group := ui.Group{Label: message.Text(dimension)}
		for _, value := range o.values[dimension] {
			match := query.Match{Dimension: dimension, Values: []query.Value{{Text: value}}}
			group.Options = append(group.Options, ui.Option{Value: match.String(), Label: message.Text(dimension + " = " + value)})
		}
		groups = append(groups, group)
	}
	return groups
}

func (o offer) users() []ui.Group {
	return []ui.Group{
		o.queries(service.EventKind), o.queries(service.AudienceKind),
		{Label: message.Sense("heading of choices", "Families"), Options: ui.Options(familyQueries(o.prefixes))},
		o.queries(service.TagKind), o.fixed(message.Sense("heading of choices", "Everyone"), ui.Option{Value: query.All{}.String(), Label: message.New("all users")}),
	}
}

func (o offer) additions() (groups []ui.Group) {
	for _, kind := range []service.Kind{service.EventKind, service.DimensionKind, service.TagKind, service.AudienceKind} {
		group := ui.Group{Label: kindHeadings[kind]}
		for _, name := range o.names.Of(kind) {
			group.Options = append(group.Options, optionFor(AddName+name.Name, message.Text(name.Name)))
		}
		groups = append(groups, group)
	}
	families := ui.Group{Label: message.Sense("heading of choices", "Families")}
	for _, prefix := range o.prefixes {
		families.Options = append(families.Options, optionFor(AddFamily+prefix, message.Text(prefix+"*")))
	}
	return append(groups, families,
		o.fixed(message.Sense("heading of choices", "Groups"),
			optionFor(builder.AnyOf, message.New("Any of…")), optionFor(builder.AllOf, message.New("All of…")), optionFor(builder.NoneOf, message.New("None of…"))),
		o.fixed(message.Sense("heading of choices", "More"),
			optionFor(builder.Within, message.New("A range of ids")), optionFor(builder.Everyone, message.New("Every user")), optionFor(builder.Typed, message.New("A typed query"))))
}
