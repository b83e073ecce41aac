package analysis

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
)

// limit keeps the chosen values of the first of by, whose groups or parts have been listed.
func (b *breakdown) limit(ctx context.Context) (err error) {
	if b.groups[0] != nil {
		b.groups[0], err = b.chosenGroups(ctx, b.only, b.groups[0], b.of.queries())
	} else {
		err = b.limitFamily()
	}
	if mistake := fault.From(err); err != nil && len(b.by) > 1 && mistake.Code == fault.InvalidInput {
		return mistake.Saying(message.New("%s (of two dimensions, %s limits the first)", mistake.Words(), message.Field("only")))
	}
	return err
}

func (b *breakdown) limitFamily() error {
	family, names := query.Family{Prefix: familiesOf(b.of)[0]}.String(), make([]string, len(b.parts))
	for i, p := range b.parts {
		names[i] = *p.values[0]
	}
	slices.Sort(names)
	chosen, err := chosenValues(b.only, names, false, func(typed string) error {
		return fault.Invalid("only", "%s has no name %s", family, query.Quote(typed))
	})
	b.parts = slices.DeleteFunc(b.parts, func(p part) bool {
		return !slices.ContainsFunc(chosen, func(name *string) bool { return *name == *p.values[0] })
	})
	b.Remark(limitWords(len(chosen), family))
	return err
}

// keepChosen marks a row for each chosen value that has none among those kept: its last, which of a second dimension
// or property is the one without a value.
func keepChosen(rows []BreakdownRow, kept []bool) {
	shown := map[string]bool{}
	for i, row := range rows {
		if kept[i] {
			shown[keyOf(row.Values[0])] = true
		}
	}
	for i, row := range slices.Backward(rows) {
		if key := keyOf(row.Values[0]); !shown[key] {
			kept[i], shown[key] = true, true
		}
	}
}
