package analysis

import (
	"slices"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// isProperty reports whether a value of by names a property, as {platform} does.
func isProperty(by string) bool {
	_, ok := query.ParseProperty(by)
	return ok
}

// splitName is the dimension or the property that a value of by names.
func splitName(by string) string {
	if property, ok := query.ParseProperty(by); ok {
		return property
	}
	return by
}

// propertyOptions offers a split by each property that all the events of a query keep.
func (q Question) propertyOptions(text string) (options []ui.Option) {
	events := q.eventsIn(text)
	if len(events) == 0 {
		return nil
	}
	for _, property := range events[0].Properties.All() {
		if !slices.ContainsFunc(events, func(event service.Name) bool { return !slices.Contains(event.Properties.All(), property) }) {
			options = append(options, ui.Option{Value: query.PrintProperty(property), Label: message.Sense("to split by", "%s (property)", property)})
		}
	}
	return options
}
