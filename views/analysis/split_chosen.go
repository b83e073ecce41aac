package analysis

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// chosenOfParam is the hidden field that says of which dimension or property a form's values of only are.
const chosenOfParam = "only.of"

// ReadChosenValues takes that field out of a form's parameters, and with it all that is said of the values if the form now
// splits by something else. It reports whether the field was there.
func ReadChosenValues(params url.Values) bool {
	if !params.Has(chosenOfParam) {
		return false
	}
	if strings.TrimSpace(params.Get("by")) != strings.TrimSpace(params.Get(chosenOfParam)) {
		for _, aboutValues := range []string{"only", "control", "weights"} {
			params.Del(aboutValues)
		}
	}
	params.Del(chosenOfParam)
	return true
}

// chosenFields is a field for each value to which a split is limited.
func (q Question) chosenFields(only []string) []ui.Field {
	return q.fields("only", message.New("Chosen value"), only)
}

// nextChosen is a blank value after the last: choosing something in it adds one.
func (q Question) nextChosen(only []string) ui.Field {
	f := q.Field("only", message.New("Limit the split to a value"), "", message.New("Choose values"))
	if f.Index = len(q.chosenFields(only)); f.Index > 0 {
		f.Placeholder = message.New("Add a value")
	}
	return f
}

// chosenName is a value of only as results show it.
func chosenName(text string) message.Message {
	if text == service.NoValue {
		return wording.NoValue
	}
	return message.Text(text)
}

// groupMenu is valueMenu for the groups of a split, one of which has no value.
func groupMenu(event, dimension string) Menu {
	m := valueMenu(event, dimension)
	m.key, m.groups = "group", func(o offer) []ui.Group {
		values := ui.Options(o.values[dimension])
		if at := slices.Index(o.values[dimension], service.NoValue); at >= 0 {
			values[at] = ui.Options([]string{strconv.Quote(service.NoValue)})[0]
		}
		none := ui.Option{Value: service.NoValue, Label: chosenName(service.NoValue)}
		return []ui.Group{{Label: message.Text(dimension), Options: values}, o.fixed(message.Sense("heading of choices", "More"), none)}
	}
	return m
}

// valuesToChoose is the menu that searches the values of by in a query. If the page knows them all, it also gives those
// that are not yet chosen.
func (q Question) valuesToChoose(by, filtered string, only []string) (m Menu, options []ui.Option, whole bool) {
	var groups []ui.Group
	if property, ok := query.ParseProperty(by); ok {
		m, groups, whole = q.propertyGroups(property, filtered)
	} else if families := familiesIn(filtered); by == service.ByName && len(families) == 1 {
		m, groups, whole = q.familyGroups(families[0])
	} else {
		m = groupMenu("", by)
		groups, whole = q.choices(m), q.listsWhole(m)
	}
	for _, group := range groups {
		options = append(options, group.Options...)
	}
	return m, slices.DeleteFunc(options, func(o ui.Option) bool { return slices.Contains(only, o.Value) }), whole
}

// propertyGroups offers the values that a property has in any event of a query. Its search looks in one that has too many.
func (q Question) propertyGroups(property, filtered string) (m Menu, groups []ui.Group, whole bool) {
	var values []string
	for _, event := range q.eventsIn(filtered) {
		if m = groupMenu(event.Name, property); slices.Contains(event.Properties.All(), property) && !q.listsWhole(m) {
			return m, nil, false
		}
		values = append(values, q.PropertyValues[event.Name][property]...)
	}
	slices.Sort(values)
	m = groupMenu("", property)
	return m, m.groups(offer{values: map[string][]string{property: slices.Compact(values)}}), true
}

// familyGroups offers the names of a family, such as page:*.
func (q Question) familyGroups(family string) (m Menu, groups []ui.Group, whole bool) {
	x, _ := query.Parse(family)
	named, _ := x.(query.Family)
	members := slices.DeleteFunc(slices.Concat(q.Names.Of(service.EventKind), q.Names.Of(service.TagKind)), func(name service.Name) bool {
		return !strings.HasPrefix(name.Name, named.Prefix)
	})
	if m = nameMenu(service.EventKind); len(members) > 0 {
		m = nameMenu(members[0].Kind)
	}
	return m, []ui.Group{{Options: members.options()}}, q.listsWhole(m)
}
