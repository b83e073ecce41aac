package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/table"
)

// MemoryRequest asks what the keys cost.
type MemoryRequest struct {
	Match string `form:"match,omitempty" placeholder:"GLOB" help:"Only the keys that match this pattern, such as '*signin'."`
}

// MemoryResult is the keys in groups, largest first.
type MemoryResult struct {
	Groups   []KeyGroup `json:"groups"`
	Findings []Finding  `json:"findings"`
	Keys     int64      `json:"keys"`
	Bytes    int64      `json:"bytes"`
	Outcome
}

// KeyGroup is the keys of one name, or of one part of Rollcall's bookkeeping.
type KeyGroup struct {
	Pattern string `json:"pattern"`
	// Name and Kind are those of the catalog. For bookkeeping Kind is empty, and
	// Name is words such as "id dictionary".
	Name  string `json:"name"`
	Kind  Kind   `json:"kind,omitempty"`
	Keys  int64  `json:"keys"`
	Bytes int64  `json:"bytes"`
	// Expiring counts the keys with a TTL. The first goes at NextExpiry, the last at LastExpiry.
	Expiring   int64      `json:"expiring"`
	NextExpiry *time.Time `json:"next_expiry"`
	LastExpiry *time.Time `json:"last_expiry"`
	// Lifetime says in words how long the keys are kept, and why.
	Lifetime string `json:"lifetime"`
	// PlainBytes and SetBytes estimate the same users as plain bitmaps and as
	// Redis sets. They are nil for bookkeeping.
	PlainBytes *int64 `json:"plain_bytes"`
	SetBytes   *int64 `json:"set_bytes"`
}

// Finding is something about the keys or the server that deserves attention.
type Finding struct {
	Kind    string `json:"kind"`
	Pattern string `json:"pattern"`
	Key     string `json:"key"`
	Message string `json:"message"`
}

func (r MemoryRequest) run(ctx context.Context, s *Service) (Result, error) { return s.Memory(ctx, r) }

// Memory measures every key of the store.
func (s *Service) Memory(ctx context.Context, request MemoryRequest) (*MemoryResult, error) {
	q, err := s.begin(ctx, Scope{}, justTo)
	if err != nil {
		return nil, err
	}
	records, err := s.store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	named, err := s.namedGroups(ctx, records)
	if err != nil {
		return nil, err
	}
	result := &MemoryResult{Groups: []KeyGroup{}, Findings: []Finding{}, Outcome: q.outcome(Complete, []string{estimateNote})}
	bookkeeping, now := s.bookkeeping(), s.now().In(q.Settings().Zone)
	ours := func(key string) bool { return s.store.ParseKey(key).Role != store.Foreign }
	err = s.conn.MeasureKeys(ctx, cmp.Or(request.Match, conn.GlobEscape(s.store.Prefix())+"*"), ours, func(use conn.KeyUse) {
		key := s.store.ParseKey(use.Key)
		group := named[key.Name]
		if key.Role != store.Data || group == nil {
			group = bookkeeping[key.Role]
		}
		group.add(use, now)
	})
	if err != nil {
		return nil, err
	}
	for _, group := range slices.AppendSeq(slices.Collect(maps.Values(named)), maps.Values(bookkeeping)) {
		if group.Keys > 0 {
			result.Groups, result.Keys, result.Bytes = append(result.Groups, *group), result.Keys+group.Keys, result.Bytes+group.Bytes
		}
	}
	slices.SortFunc(result.Groups, func(a, b KeyGroup) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	return result, nil
}

func (g *KeyGroup) add(use conn.KeyUse, now time.Time) {
	g.Keys, g.Bytes = g.Keys+1, g.Bytes+use.Bytes
	if use.TTL <= 0 {
		return
	}
	g.Expiring++
	expiry := now.Add(use.TTL).Round(time.Second)
	if g.NextExpiry == nil || expiry.Before(*g.NextExpiry) {
		g.NextExpiry = &expiry
	}
	if g.LastExpiry == nil || expiry.After(*g.LastExpiry) {
		g.LastExpiry = &expiry
	}
}

func (s *Service) bookkeeping() map[store.Role]*KeyGroup {
	group := func(pattern, name, lifetime string) *KeyGroup {
		return &KeyGroup{Pattern: s.store.Prefix() + pattern, Name: name, Lifetime: lifetime}
	}
	return map[store.Role]*KeyGroup{
		store.Data:       group("{<segment>}:*", "sets that the catalog does not list", "Until their own expiry."),
		store.Index:      group("{<segment>}:index:<name>", "indexes", "No expiry, on purpose: they tell a lost key from an empty one."),
		store.Catalog:    group("{catalog}:*", "catalog", "No expiry, on purpose: it tells an expired day from a zero."),
		store.Dictionary: group("ids:<n>", "id dictionary", "No expiry, on purpose: it gives text ids their places."),
		store.Receipt:    group("request:<digest>", "answers to repeat", "An hour from a write with an Idempotency-Key."),
		store.Team:       group("{accounts}:*, {reports}:*", "accounts and reports", "No expiry, on purpose."),
		store.Lock:       group("lock:<job>", "locks", "While a job runs."),
	}
}

func lifetimeOf(record *store.Record) string {
	switch {
	case record.Name == store.All:
		return "No expiry, on purpose: shares and “not” need every user."
	case record.Kind == store.Dimension:
		return "No expiry, on purpose: it holds each user's present value."
	case record.Kind == store.Event && record.Keep != store.Forever:
		return "Each day is kept for " + lifetime.Spell(record.Keep) + "."
	case record.Undated.Deadline != 0:
		return "Kept for " + lifetime.Spell(time.Duration(record.Undated.Deadline-record.Undated.Created)*time.Second) + " from its first write."
	default:
		return "No expiry: no lifetime is set."
	}
}

// Table implements Result.
func (r *MemoryResult) Table() table.Table {
	t := table.New("name", "kind", "keys", "bytes", "as plain bitmaps", "as sets", "expiring keys", "next expiry", "pattern")
	for _, g := range r.Groups {
		next := table.Maybe(func(at time.Time) table.Cell { return table.Text(at.Format(time.DateOnly)) }, g.NextExpiry)
		t.Add(table.Text(g.Name), table.Text(string(g.Kind)), table.Count(g.Keys), table.Bytes(g.Bytes),
			table.Maybe(table.Bytes, g.PlainBytes), table.Maybe(table.Bytes, g.SetBytes), table.Count(g.Expiring), next, table.Text(g.Pattern))
	}
	return t
}
