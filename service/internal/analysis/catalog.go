package analysis

import (
	"context"
	"maps"
	"slices"
	"time"

	"rollcall/service/internal/lifetime"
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
	FormulaKind   Kind = "formula"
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
	// Times says that an event counts how often each user did it.
	Times bool `json:"times"`
	// Amounts and Properties name those that an event keeps. Each is nil if it keeps none.
	Amounts    *NameList `json:"amounts,omitempty"`
	Properties *NameList `json:"properties,omitempty"`
	// Values counts the values of a dimension.
	Values      int    `json:"values"`
	Description string `json:"description"`
	// Keep is how long each day of an event is kept, or a tag from its first write: 400d, or forever.
	Keep string `json:"keep"`
	// Expires is the deadline of a tag with a lifetime.
	Expires *time.Time `json:"expires"`
	// Query is what a saved audience stands for, or the metric of a formula.
	Query string `json:"query,omitempty"`
	// Pattern is the keys of an attached name.
	Pattern string `json:"pattern,omitempty"`
}

// NameList is the names of an event's amounts or properties, sorted. A Name points to it, and so stays comparable.
type NameList []string

// All gives the names, and none for a nil list.
func (l *NameList) All() []string {
	if l == nil {
		return nil
	}
	return *l
}

func listOf(names []string) *NameList {
	if len(names) == 0 {
		return nil
	}
	return new(NameList(slices.Sorted(slices.Values(names))))
}

func (r CatalogRequest) value() Request { return r }

// Catalog lists the events, tags, dimensions and saved audiences.
func (s *Service) Catalog(ctx context.Context, _ CatalogRequest) (*CatalogResult, error) {
	q, err := s.Begin(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	names := []Name{}
	err = q.eachRecord(ctx, func(record *store.Record) error {
		names = append(names, describe(record, s.Now().In(q.Settings().Zone)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &CatalogResult{Names: names, Outcome: q.Outcome(Complete, nil)}, nil
}

// recordsPerLookup bounds the records that are in memory at once. That of an event lists all its days.
const recordsPerLookup = 250

// eachRecord gives visit the record of every name but all, sorted.
func (q *Question) eachRecord(ctx context.Context, visit func(*store.Record) error) error {
	kinds, err := q.View.Names(ctx)
	if err != nil {
		return err
	}
	delete(kinds, store.All)
	for names := range slices.Chunk(slices.Sorted(maps.Keys(kinds)), recordsPerLookup) {
		records, err := q.View.Describe(ctx, names...)
		if err != nil {
			return err
		}
		for _, record := range records {
			if err := visit(record); err != nil {
				return err
			}
		}
	}
	return nil
}

func describe(record *store.Record, now time.Time) Name {
	name := Name{
		Name: record.Name, Kind: Kind(record.Kind), Hourly: record.Hourly, Values: record.Values,
		Description: record.Description, Query: record.Query, Keep: lifetime.Of(record),
		Times: record.Keeps.Times, Amounts: listOf(record.Keeps.Amounts), Properties: listOf(record.Keeps.Properties),
	}
	if term := record.Undated; term.Deadline != 0 {
		name.Expires = new(time.Unix(term.Deadline, 0).In(now.Location()))
	}
	if record.Attached != nil {
		name.Pattern = record.Attached.Pattern
	}
	for _, day := range record.Days {
		if !day.Held(now.Unix()) {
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
	t := table.Headed("name", "kind", "first", "last", "days", "values")
	for _, name := range r.Names {
		var values table.Cell
		if name.Kind == DimensionKind {
			values = table.Count(int64(name.Values))
		}
		first, last, days := name.dayCells()
		t.Add(table.Text(name.Name), name.Kind.cell(), first, last, days, values)
	}
	return t
}

func (n Name) dayCells() (first, last, days table.Cell) {
	if n.Kind == EventKind {
		days = table.Count(int64(n.Days))
	}
	return DayCell(n.First), DayCell(n.Last), days
}

// DayCell is a day in a table. It is blank for nil.
func DayCell(day *period.Day) table.Cell {
	return table.Maybe(func(d period.Day) table.Cell { return table.Text(d.String()) }, day)
}

// Values lists the values that a dimension has ever had, sorted.
func (s *Service) Values(ctx context.Context, dimension string) ([]string, error) {
	q, err := s.Begin(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	records, err := q.View.Describe(ctx, dimension)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	codes, err := q.View.Values(ctx, records[0])
	return slices.Sorted(maps.Keys(codes)), err
}
