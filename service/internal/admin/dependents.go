package admin

import (
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// Dependents holds, for each name, the audiences whose own text has it.
type Dependents map[string][]string

// DependentsOf reads the definitions of the saved audiences.
func DependentsOf(audiences []*store.Record) Dependents {
	dependents := Dependents{}
	for _, audience := range audiences {
		expr, _ := query.Parse(audience.Query) // a definition that was lost uses nothing
		for _, name := range query.Names(expr) {
			dependents[name] = append(dependents[name], audience.Name)
		}
	}
	return dependents
}

// all lists the audiences that use a name, directly or through others, sorted.
func (d Dependents) all(name string) []string { return d.closure(d[name]) }

// closure lists some audiences and all that use them, directly or through others, sorted.
func (d Dependents) closure(audiences []string) []string {
	found, seen := []string{}, map[string]bool{}
	for waiting := slices.Clone(audiences); len(waiting) > 0; waiting = waiting[1:] {
		if name := waiting[0]; !seen[name] {
			found, seen[name] = append(found, name), true
			waiting = append(waiting, d[name]...)
		}
	}
	slices.Sort(found)
	return found
}

// CheckUnused is the error for deleting a name that audiences use, if any do.
func (d Dependents) CheckUnused(name string) error {
	switch users := d[name]; len(users) {
	case 0:
		return nil
	case 1:
		return fault.New(fault.Conflict, "%s is used by the saved audience %s; change or delete that first", query.Quote(name), query.Quote(users[0]))
	default:
		return fault.New(fault.Conflict, "%s", message.Plural(len(users)-1,
			"%[2]s is used by the saved audience %[3]s and %[1]d other; change or delete those first",
			"%[2]s is used by the saved audience %[3]s and %[1]d others; change or delete those first", query.Quote(name), query.Quote(users[0])))
	}
}
