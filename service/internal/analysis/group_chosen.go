package analysis

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/message"
	"rollcall/service/query"
)

// NoValue is the value of the parameter only that chooses those who have none. A stored value that reads the same is
// chosen in double quotes.
const NoValue = "(no value)"

// maxChosen is the most values to which a split can be limited.
const maxChosen = 100

// Chosen is the values of Only that are not blank. It is empty for a split that is not limited.
func (s Split) Chosen() []string {
	if s.Only == nil {
		return nil
	}
	return input.NonBlank(*s.Only)
}

// chosenGroups limits all the groups that groupsBy has listed for some queries to those that the parameter only names.
func (q *Question) chosenGroups(ctx context.Context, only []string, all []group, queries []*compile.Query) (groups []group, err error) {
	var (
		like  = all[0]
		known []string
	)
	if like.dimension != nil {
		known = like.dimension.Values
	} else if known, err = q.KeptValues(ctx, "only", like.property, queries...); err != nil { // a value may have none in the range
		return nil, err
	}
	if groups, err = like.withChosen(only, known); err != nil {
		return nil, err
	}
	q.limited = true
	q.Remark(limitWords(len(groups), query.Quote(like.name())))
	return groups, nil
}

// withChosen lists a group like this one for each of the known values that the parameter only names.
func (g group) withChosen(only, known []string) (groups []group, err error) {
	values, err := chosenValues(only, known, true, func(typed string) error {
		return fault.Invalid("only", "%s", compile.NoSuchValue(g.name(), typed, known))
	})
	for _, value := range values {
		g.value = value
		groups = append(groups, g)
	}
	return groups, err
}

func limitWords(chosen int, name string) message.Message {
	return message.Plural(chosen, "The split is limited to %d chosen value of %s.", "The split is limited to %d chosen values of %s.", name)
}

// chosenValues finds each text once among some sorted values. If orNone is set, NoValue gives nil.
func chosenValues(only, known []string, orNone bool, unknown func(typed string) error) (values []*string, err error) {
	if len(only) > maxChosen {
		return nil, fault.InField("only", fault.New(fault.OverLimit, "a split can be limited to up to %d values, not %d; leave some out", maxChosen, len(only)))
	}
	for i, typed := range only {
		var value *string
		if !orNone || strings.TrimSpace(typed) != NoValue {
			if value = storedAs(typed, known); value == nil {
				if err = plain.Check("only", message.Sense("kind of text", "value"), typed, 2*plain.MaxValueBytes); err == nil {
					err = unknown(typed)
				}
				return nil, input.AtIndex(i, err)
			}
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, nil
}

// storedAs points to the one of some sorted values that a text means: itself, or else what is within its spaces or quotes.
func storedAs(typed string, known []string) *string {
	trimmed := strings.TrimSpace(typed)
	spellings := []string{typed, trimmed}
	if unquoted, err := strconv.Unquote(trimmed); err == nil {
		spellings = append(spellings, unquoted)
	}
	for _, text := range spellings {
		if at, found := slices.BinarySearch(known, text); found {
			return &known[at]
		}
	}
	return nil
}
