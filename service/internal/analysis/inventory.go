package analysis

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/backend"
	"rollcall/service/internal/input"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// InventoryRequest asks what the events, tags and dimensions hold.
type InventoryRequest struct {
	Match string `form:"match,omitempty" placeholder:"TEXT" help:"Only the names that contain this text, in any letter case."`
	Name  string `form:"name,omitempty" placeholder:"NAME" help:"Only this name."`
	Kind  string `form:"kind,omitempty" placeholder:"KIND" help:"Only one kind: event, tag or dimension."`
	Limit string `form:"limit,omitempty" placeholder:"N" help:"The most names in a page. Default: 100."`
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
	// Bytes is the length of what it has stored, without what Redis adds for each key.
	Bytes int64 `json:"bytes"`
	// TotalsBytes is the part of Bytes that holds an event's times, amounts and properties.
	TotalsBytes int64 `json:"totals_bytes,omitempty"`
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
		result.Names[i] = Holding{Name: describe(record, s.Now().In(q.Settings().Zone)), Bytes: sizes[record].all, TotalsBytes: sizes[record].totals}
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

// size is the bytes of one name.
type size struct{ all, totals int64 }

func (s *Service) sizes(ctx context.Context, records []*store.Record) (map[*store.Record]size, error) {
	sizes, now := map[*store.Record]size{}, s.Now().Unix()
	return sizes, s.Store.EachIndex(ctx, records, func(listings []store.Listing) error {
		for _, listing := range listings {
			sum := sizes[listing.Record]
			for _, entries := range []map[store.Part]store.Entry{listing.Entries, listing.Unions} {
				for part, entry := range entries {
					if entry.Expired(now) {
						continue
					}
					if sum.all += int64(entry.Bytes); part.IsTotals() {
						sum.totals += int64(entry.Bytes)
					}
				}
			}
			sizes[listing.Record] = sum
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

// Table implements Result. It has columns for times, amounts and properties if some name keeps any.
func (r *InventoryResult) Table() table.Table {
	t := table.Headed("name", "kind", "users", "first", "last", "days", "bytes", "keep", "description")
	keeping := slices.ContainsFunc(r.Names, func(h Holding) bool { return h.Times || h.Properties != nil })
	if keeping {
		t.AddColumns("times", "amounts", "properties")
	}
	for _, h := range r.Names {
		first, last, days := h.dayCells()
		cells := []table.Cell{
			table.Text(h.Name.Name), h.Kind.cell(), h.Users.cell(), first, last, days, table.Bytes(h.Bytes), h.keepCell(), table.Text(h.Description),
		}
		if keeping {
			cells = append(cells, h.timesCell(), h.Amounts.cell(), h.Properties.cell())
		}
		t.Add(cells...)
	}
	return t
}

func (n Name) keepCell() table.Cell {
	if n.Keep == lifetime.Format(store.Forever) {
		return table.Words(lifetime.Spell(store.Forever))
	}
	return table.Text(n.Keep)
}

func (n Name) timesCell() table.Cell {
	if !n.Times {
		return table.Cell{}
	}
	return table.Words(message.Sense("times are", "counted"))
}

func (l *NameList) cell() table.Cell { return table.Text(strings.Join(l.All(), ", ")) }
