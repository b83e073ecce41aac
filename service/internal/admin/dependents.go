package admin

import (
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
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
func (d Dependents) all(name string) []string {
	found, seen := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(found); i++ {
		for _, audience := range d[found[i]] {
			if !seen[audience] {
				found, seen[audience] = append(found, audience), true
			}
		}
	}
	slices.Sort(found[1:])
	return found[1:]
}

// CheckUnused is the error for deleting a name that audiences use, if any do.
func (d Dependents) CheckUnused(name string) error {
	if len(d[name]) == 0 {
		return nil
	}
	return fault.New(fault.Conflict, "%s is used by the saved audience %s; change or delete that first", query.Quote(name), query.Quote(d[name][0]))
}
