package service

import (
	"context"

	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/table"
)

// Kind says what a name stands for.
type Kind string

// The kinds of name.
const (
	EventKind     Kind = "event"
	TagKind       Kind = "tag"
	DimensionKind Kind = "dimension"
	AudienceKind  Kind = "audience"
)

// CatalogRequest asks for every name in the store.
type CatalogRequest struct{}

// CatalogResult is the names, sorted.
type CatalogResult struct {
	Names []Name `json:"names"`
	Outcome
}

// Name describes an event, a tag, a dimension or a saved audience.
type Name struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// First and Last are the oldest and newest day that an event still has.
	First *period.Day `json:"first"`
	Last  *period.Day `json:"last"`
	// Days counts the days that an event still has.
	Days int `json:"days"`
	// Hourly says that an event is also counted by the hour.
	Hourly bool `json:"hourly"`
	// Values counts the values of a dimension.
	Values int `json:"values"`
}

func (r CatalogRequest) run(ctx context.Context, s *Service) (Result, error) {
	return s.Catalog(ctx, r)
}

// Catalog lists the events, tags, dimensions and saved audiences.
func (s *Service) Catalog(ctx context.Context, _ CatalogRequest) (*CatalogResult, error) {
	q, err := s.begin(ctx, Scope{}, justTo)
	if err != nil {
		return nil, err
	}
	records, err := s.store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	result := &CatalogResult{Names: []Name{}, Outcome: q.outcome(Complete, nil)}
	for _, record := range records {
		if record.Name != store.All {
			result.Names = append(result.Names, describe(record, s.now().Unix()))
		}
	}
	return result, nil
}

func describe(record *store.Record, now int64) Name {
	name := Name{Name: record.Name, Kind: Kind(record.Kind), Hourly: record.Hourly, Values: record.Values}
	for _, day := range record.Days {
		if day.Expired(now) {
			continue
		}
		if name.Last, name.Days = &day.Day, name.Days+1; name.First == nil {
			name.First = name.Last
		}
	}
	return name
}

// Table implements Result.
func (r *CatalogResult) Table() table.Table {
	t := table.New("name", "kind", "first", "last", "days", "values")
	day := func(d period.Day) table.Cell { return table.Text(d.String()) }
	for _, name := range r.Names {
		var days, values table.Cell
		switch name.Kind {
		case EventKind:
			days = table.Count(int64(name.Days))
		case DimensionKind:
			values = table.Count(int64(name.Values))
		}
		t.Add(table.Text(name.Name), table.Text(string(name.Kind)), table.Maybe(day, name.First), table.Maybe(day, name.Last), days, values)
	}
	return t
}
