package admin

import (
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/query"
)

// keeps is what the change adds to what an event keeps.
func (c NameSettings) keeps() store.Keeps {
	trimmed := func(list *analysis.NameList) (names []string) {
		for _, name := range list.All() {
			names = append(names, strings.TrimSpace(name))
		}
		return names
	}
	return store.Keeps{Times: c.Times != nil && *c.Times}.With(store.Keeps{Amounts: trimmed(c.Amounts), Properties: trimmed(c.Properties)})
}

func (c NameSettings) stopsTimes() bool { return c.Times != nil && !*c.Times }

// checkKeeps refuses a change of times, amounts or properties that the name cannot take.
func (c NameSettings) checkKeeps(record *store.Record, attached bool) error {
	added, name, field := c.keeps(), query.Quote(record.Name), "times"
	switch {
	case len(added.Amounts) > 0:
		field = "amounts"
	case len(added.Properties) > 0:
		field = "properties"
	case c.Times == nil:
		return nil
	}
	next := record.Keeps.With(added)
	switch {
	case record.Kind != store.Event:
		return fault.Invalid(field, "%s is %s, and only an event has times, amounts and properties", name, record.Kind.WithArticle())
	case attached && !added.IsZero():
		return fault.Invalid(field, "%s is attached, and its keys say only who did it; record times, amounts and properties under another name", name)
	case c.stopsTimes() && len(next.Amounts) > 0:
		return fault.Invalid("times", "%q has the amount %q, and an event with amounts always counts times", record.Name, next.Amounts[0])
	}
	return write.CheckKeeps(record.Name, next)
}
