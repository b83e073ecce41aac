package analysis

import (
	"context"
	"slices"
	"strings"

	"rollcall/locale"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// The prefixes of the choices that add a condition about a name or a family. Any other choice is a verb.
const (
	AddName   = "name:"
	AddFamily = "family:"
)

// typedAdditions is the choices that add a condition, each with its label as its value, since a picker shows that value.
func (q Question) typedAdditions(ctx context.Context) []ui.Group {
	groups := q.choices(additionMenu)
	for _, group := range groups {
		for i, option := range group.Options {
			if label := ui.In(ctx, option.Label); builder.Verb(label).Shape() == 0 { // a name may be spelt as a verb is
				group.Options[i].Value = label
			}
		}
	}
	return groups
}

// Addition is the choice that a text in the field of additions stands for. It is the text itself if that is a choice, or no choice at all.
func (q Question) Addition(ctx context.Context, text string) string {
	var choices []ui.Option
	for _, group := range q.choices(additionMenu) {
		choices = append(choices, group.Options...)
	}
	if ui.Offers(choices, text) {
		return text
	}
	x, _ := query.Parse(text)
	name, _ := x.(query.Name)
	for _, label := range []string{strings.TrimSpace(text), name.Name} {
		if at := slices.IndexFunc(choices, func(o ui.Option) bool { return slices.Contains(spellings(o, locale.Of(ctx)), label) }); at >= 0 {
			return choices[at].Value
		}
	}
	return text
}

func optionFor[V ~string](value V, label message.Message) ui.Option {
	return ui.Option{Value: string(value), Label: label}
}

// FirstPeriod is the period of a new condition about x: the last week, unless a range was typed or the data ended before it.
func (q Question) FirstPeriod(x query.Expr) string {
	if q.Typed.From == "" && q.Typed.To == "" && !q.ended(history(x.String(), q.Names)) {
		return "last 7d"
	}
	return ""
}
