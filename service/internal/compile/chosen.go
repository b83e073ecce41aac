package compile

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/service/query"
)

// KeptValues lists, sorted, the values that a property has on any kept day of the events in some queries.
func (c *Compiler) KeptValues(ctx context.Context, field, property string, queries ...*Query) (values []string, err error) {
	for _, q := range queries {
		for _, event := range q.events {
			if !slices.Contains(event.Keeps.Properties, property) {
				continue
			}
			found, err := c.PropertyValues(ctx, field, event, property, period.Calendar())
			if err != nil {
				return nil, err
			}
			values = append(values, found...)
		}
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

// UnknownValue is the mistake of a parameter that has none of the values of a dimension or a property.
func UnknownValue(field, name, typed string, known []string) error {
	if len(known) == 0 {
		return fault.Invalid(field, "%s has no values yet", query.Quote(name))
	}
	return fault.Invalid(field, "%s has no value %s; %s", query.Quote(name), query.Value{Text: typed}, suggestValue(typed, known))
}
