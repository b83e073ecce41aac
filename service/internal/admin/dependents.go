package admin

import (
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// Dependents holds, for each name, the audiences and formulas whose own text has it.
type Dependents map[string][]*store.Record

// DependentsOf reads the definitions among some records.
func DependentsOf(records []*store.Record) Dependents {
	dependents := Dependents{}
	for _, record := range records {
		for _, name := range namesIn(record) {
			dependents[name] = append(dependents[name], record)
		}
	}
	return dependents
}

func namesIn(definition *store.Record) []string {
	return query.Names(query.Group{Terms: definition.Mentions()})
}

// namesOf gives the names of those records that are of one kind.
func namesOf(records []*store.Record, kind store.Kind) (names []string) {
	for _, record := range records {
		if record.Kind == kind {
			names = append(names, record.Name)
		}
	}
	return names
}

// all lists the definitions that use a name, directly or through others, sorted.
func (d Dependents) all(name string) []*store.Record { return d.closure(d[name]) }

// closure lists some definitions and all that use them, directly or through others, sorted.
func (d Dependents) closure(definitions []*store.Record) (found []*store.Record) {
	seen := map[string]bool{}
	for waiting := slices.Clone(definitions); len(waiting) > 0; waiting = waiting[1:] {
		if next := waiting[0]; !seen[next.Name] {
			found, seen[next.Name] = append(found, next), true
			waiting = append(waiting, d[next.Name]...)
		}
	}
	slices.SortFunc(found, func(a, b *store.Record) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// CheckUnused is the error for deleting a name that audiences or formulas use, if any do.
func (d Dependents) CheckUnused(name string) error {
	switch users := d[name]; len(users) {
	case 0:
		return nil
	case 1:
		return fault.New(fault.Conflict, "%s is used by the saved %s %s; change or delete that first", query.Quote(name), users[0].Kind, query.Quote(users[0].Name))
	default:
		return fault.New(fault.Conflict, "%s", message.Plural(len(users)-1,
			"%[2]s is used by the saved %[3]s %[4]s and %[1]d other; change or delete those first",
			"%[2]s is used by the saved %[3]s %[4]s and %[1]d others; change or delete those first", query.Quote(name), users[0].Kind, query.Quote(users[0].Name)))
	}
}
