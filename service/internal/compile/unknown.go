package compile

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// unknownName is the error for a name that the catalog lacks, with the nearest of some kinds.
func (c *Compiler) unknownName(ctx context.Context, at blame, name string, kinds ...store.Kind) error {
	if c.OneUser {
		c.Remark(message.New("Nothing has been written to %s yet, so it is empty.", query.Quote(name)))
		return nil
	}
	known, err := c.namesOf(ctx, kinds...)
	if err != nil {
		return err
	}
	what := message.New("event, tag or audience")
	if slices.Contains(kinds, store.Dimension) {
		what = message.Sense("kind", "dimension")
	}
	if len(known) == 0 {
		return at.errorf("there is no %s named %s; the store has none yet, so import or record some", what, query.Quote(name))
	}
	return at.errorf("there is no %s named %s; %s", what, query.Quote(name), suggest(name, known, query.Quote))
}

func (c *Compiler) unknownFamily(ctx context.Context, at blame, family query.Family) error {
	if c.OneUser {
		return c.unknownName(ctx, at, family.String())
	}
	names, err := c.namesOf(ctx, store.Event, store.Tag)
	if err != nil {
		return err
	}
	var beginnings []string
	for _, name := range names {
		// The name up to its colon, or else as much of it as was typed.
		end := strings.Index(name, ":") + 1
		if end == 0 {
			runes := []rune(name)
			end = len(string(runes[:min(len(runes), utf8.RuneCountInString(family.Prefix))]))
		}
		beginnings = append(beginnings, name[:end])
	}
	if len(beginnings) == 0 {
		return at.errorf("nothing matches %s; the store has no events or tags yet", family)
	}
	return at.errorf("no event or tag matches %s; %s", family,
		suggest(family.Prefix, beginnings, func(prefix string) string { return query.Family{Prefix: prefix}.String() }))
}

func (c *Compiler) unknownFormula(ctx context.Context, at blame, use query.Formula) error {
	known, err := c.namesOf(ctx, store.Formula)
	if err != nil {
		return err
	}
	if len(known) == 0 {
		return at.errorf("there is no saved formula named %s; a metric is made of users(…), times(…) and sum(…, …)", use)
	}
	return at.errorf("there is no saved formula named %s; %s", use,
		suggest(use.Name, known, func(name string) string { return query.Formula{Name: name}.String() }))
}

// namesOf lists the names of some kinds that could be suggested, in no order.
func (c *Compiler) namesOf(ctx context.Context, kinds ...store.Kind) (known []string, err error) {
	names, err := c.View.Names(ctx)
	for name, kind := range names {
		if slices.Contains(kinds, kind) && name != store.All {
			known = append(known, name)
		}
	}
	return known, err
}

// NoSuchValue says that a text is none of the known values of a dimension or a property, and names the nearest.
func NoSuchValue(name, typed string, known []string) message.Message {
	if len(known) == 0 {
		return message.New("%s has no values yet", query.Quote(name))
	}
	quote := func(text string) string { return query.Value{Text: text}.String() }
	return message.New("%s has no value %s; %s", query.Quote(name), quote(typed), suggest(typed, known, quote))
}

// suggestLength bounds the work of comparing a long mistake with every name.
const suggestLength = 64

// suggest names the candidate that is nearest to what was typed, letter case aside.
func suggest(typed string, candidates []string, quote func(string) string) message.Message {
	fold := func(text string) string {
		runes := []rune(strings.ToLower(text))
		return string(runes[:min(len(runes), suggestLength)])
	}
	typed = fold(typed)
	nearest, least := "", 0
	for _, candidate := range candidates {
		folded := fold(candidate)
		distance := 2 * levenshtein.ComputeDistance(typed, folded)
		if strings.Contains(folded, typed) || strings.Contains(typed, folded) {
			distance /= 4
		}
		if nearest == "" || distance < least || distance == least && candidate < nearest {
			nearest, least = candidate, distance
		}
	}
	if least > utf8.RuneCountInString(typed) {
		return message.New("the nearest is %s", quote(nearest))
	}
	return message.New("did you mean %s?", quote(nearest))
}
