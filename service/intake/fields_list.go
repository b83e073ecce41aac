package intake

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"rollcall/service/internal/store"
)

// SeenField is a field that SDKs have sent in the last week, and that is not kept. Its values were not stored.
type SeenField struct {
	// Event is empty for a trait of a user.
	Event string `json:"event,omitempty"`
	Name  string `json:"name"`
	// Numeric says that it was a number whenever it was noted.
	Numeric bool `json:"numeric"`
	// LastSeen may be a minute early.
	LastSeen time.Time `json:"last_seen"`
}

// SeenFields lists the traits, and then the fields of each event, all by name. A field leaves the list once it is declared.
func (in *Intake) SeenFields(ctx context.Context) ([]SeenField, error) {
	noted, err := in.home.Store.Fields(ctx)
	if err != nil {
		return nil, err
	}
	records := map[string]*store.Record{}
	for f := range noted {
		records[cmp.Or(f.Event, f.Name)] = nil
	}
	names := slices.Collect(maps.Keys(records))
	found, err := in.home.Store.Lookup(ctx, names...)
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		records[name] = found[i]
	}
	fields := []SeenField{}
	for f, at := range noted {
		_, alsoText := noted[field{Event: f.Event, Name: f.Name}]
		if f.Numeric && alsoText || !mayKeep(f, records[cmp.Or(f.Event, f.Name)]) {
			continue
		}
		if asNumber := noted[field{Event: f.Event, Name: f.Name, Numeric: true}]; asNumber.After(at) {
			at = asNumber
		}
		fields = append(fields, SeenField{f.Event, f.Name, f.Numeric, at})
	}
	slices.SortFunc(fields, func(a, b SeenField) int { return cmp.Or(cmp.Compare(a.Event, b.Event), cmp.Compare(a.Name, b.Name)) })
	return fields, nil
}

// mayKeep reports whether a field has yet to be declared, by the record of its event, or of the trait's own name.
func mayKeep(f field, record *store.Record) bool {
	if f.Event == "" {
		return record == nil || record.Kind != store.Dimension
	}
	return record != nil && record.Kind == store.Event && !slices.Contains(record.Keeps.Amounts, f.Name) && !slices.Contains(record.Keeps.Properties, f.Name)
}
