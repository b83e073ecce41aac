package analysis

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/backend"
	"rollcall/service/internal/input"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// InventoryRequest asks what the events, tags and dimensions hold.
type InventoryRequest struct {
	Match string `form:"match,omitempty" placeholder:"TEXT" help:"Only the names that contain this text, in any letter case."`
	Name  string `form:"name,omitempty" placeholder:"NAME" help:"Only this name."`
	Kind  string `form:"kind,omitempty" placeholder:"KIND" help:"Only one kind: event, tag or dimension."`
	Limit string `form:"limit,omitempty" placeholder:"N" help:"The most names in a page (default: 100)."`
	After string `form:"after,omitempty" placeholder:"NAME" help:"Begin after this name: the next of the page before."`
}

// InventoryResult is a page of names, sorted.
type InventoryResult struct {
	Names []Holding `json:"names"`
	// Total counts the names that match, on all pages.
	Total int `json:"total"`
	// Next is the After of the next page, or nil on the last.
	Next *string `json:"next"`
	Outcome
}

// Holding is a name and what it holds.
type Holding struct {
	Name
	// Users counts a tag's users, those with a value of a dimension, or those of an event's Last day.
	Users Number `json:"users"`
	// Bytes is the length of its stored bitmaps, without what Redis adds for each key.
	Bytes int64 `json:"bytes"`
}

const (
	usualInventory = 100
	maxInventory   = 1000
)

func (r InventoryRequest) value() Request { return r }

// Inventory lists events, tags and dimensions with their users and size.
func (s *Service) Inventory(ctx context.Context, request InventoryRequest) (*InventoryResult, error) {
	limit, err := input.Whole("limit", request.Limit, usualInventory, 1, maxInventory)
	if err != nil {
		return nil, err
	}
	q, err := s.Begin(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	names, err := q.matchingNames(ctx, request)
	if err != nil {
		return nil, err
	}
	result := &InventoryResult{Total: len(names)}
	names = slices.DeleteFunc(names, func(name string) bool { return name <= request.After })
	if len(names) > limit {
		names, result.Next = names[:limit], &names[limit-1]
	}
	records, err := q.View.Describe(ctx, names...)
	if err != nil {
		return nil, err
	}
	q.Know(records)
	sizes, err := s.sizes(ctx, records)
	if err != nil {
		return nil, err
	}
	result.Names = make([]Holding, len(records))
	for i, record := range records {
		result.Names[i] = Holding{Name: describe(record, s.Now().In(q.Settings().Zone)), Bytes: sizes[record]}
		if err := q.askUsers(ctx, &result.Names[i], record); err != nil {
			return nil, err
		}
	}
	result.Outcome, err = q.answer(ctx)
	return result, err
}

func (q *Question) matchingNames(ctx context.Context, request InventoryRequest) ([]string, error) {
	kinds := []store.Kind{store.Event, store.Tag, store.Dimension}
	if input.Normalize(request.Kind) != "" {
		kind, err := input.OneOf("kind", request.Kind, kinds...)
		if err != nil {
			return nil, err
		}
		kinds = []store.Kind{kind}
	}
	list, err := q.View.List(ctx)
	if err != nil {
		return nil, err
	}
	if request.Name != "" {
		at, listed := placeIn(list, request.Name)
		if !listed {
			at, listed = placeIn(list, strings.TrimSpace(request.Name))
		}
		if !listed && request.Name == store.All {
			return nil, nil
		} else if !listed {
			return nil, backend.ErrNoSuchName(request.Name)
		}
		list = list[at : at+1]
	}
	var names []string
	match := store.Fold(strings.TrimSpace(request.Match))
	for _, entry := range list {
		if slices.Contains(kinds, entry.Kind) && strings.Contains(entry.Folded, match) {
			names = append(names, entry.Text)
		}
	}
	return names, nil
}

func (s *Service) sizes(ctx context.Context, records []*store.Record) (map[*store.Record]int64, error) {
	sizes, now := map[*store.Record]int64{}, s.Now().Unix()
	return sizes, s.Store.EachIndex(ctx, records, func(listings []store.Listing) error {
		for _, listing := range listings {
			for _, entries := range []map[store.Part]store.Entry{listing.Entries, listing.Unions} {
				for _, entry := range entries {
					if !entry.Expired(now) {
						sizes[listing.Record] += int64(entry.Bytes)
					}
				}
			}
		}
		return nil
	})
}

func (q *Question) askUsers(ctx context.Context, holding *Holding, record *store.Record) error {
	if holding.Last == nil && len(record.Days) > 0 {
		holding.Users.State = Missing // every day has gone
		return nil
	}
	var users query.Expr = query.Name{Name: record.Name}
	if record.Kind == store.Dimension {
		users = query.Has{Dimension: record.Name}
	}
	days := q.days
	if holding.Last != nil {
		days = period.Daily.Of(*holding.Last)
	}
	of, err := q.Bind(ctx, "name", users)
	if err == nil {
		q.askOver(&holding.Users, of, days)
	}
	return err
}

// Table implements Result.
func (r *InventoryResult) Table() table.Table {
	t := table.Headed("name", "kind", "users", "first", "last", "days", "bytes", "keep", "description")
	for _, h := range r.Names {
		first, last, days := h.dayCells()
		t.Add(table.Text(h.Name.Name), h.Kind.cell(), h.Users.cell(), first, last, days,
			table.Bytes(h.Bytes), h.keepCell(), table.Text(h.Description))
	}
	return t
}

func (n Name) keepCell() table.Cell {
	if n.Keep == lifetime.Format(store.Forever) {
		return table.Words(lifetime.Spell(store.Forever))
	}
	return table.Text(n.Keep)
}
