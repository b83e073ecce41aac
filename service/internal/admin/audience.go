package admin

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/service/table"
)

// Audience is a name for a query, which any other query may use.
type Audience struct {
	Name        string `json:"name" form:"name"`
	Query       string `json:"query" form:"query"`
	Description string `json:"description" form:"description"`
}

// SavedAudience is an audience and the other audiences that depend on it, directly or not.
type SavedAudience struct {
	Audience
	UsedBy []string `json:"used_by"`
	// Version changes with the query and the description. ReplaceAudience takes it.
	Version string `json:"version"`
}

// AudienceList is every saved audience, sorted by name.
type AudienceList struct {
	Audiences []SavedAudience `json:"audiences"`
}

// Audiences lists the saved audiences.
func (s *Service) Audiences(ctx context.Context) (*AudienceList, error) {
	records, err := s.Store.ListAudiences(ctx)
	if err != nil {
		return nil, err
	}
	dependents := DependentsOf(records)
	list := &AudienceList{Audiences: []SavedAudience{}}
	for _, r := range records {
		list.Audiences = append(list.Audiences, SavedAudience{Audience{r.Name, r.Query, r.Description}, dependents.all(r.Name), r.Definition().Version()})
	}
	return list, nil
}

// SaveAudience defines or redefines an audience.
func (s *Service) SaveAudience(ctx context.Context, audience Audience) error {
	return s.putAudience(ctx, audience, func(string, *store.Record) error { return nil })
}

// CreateAudience is SaveAudience for a name that no audience has.
func (s *Service) CreateAudience(ctx context.Context, audience Audience) error {
	return s.putAudience(ctx, audience, func(name string, old *store.Record) error {
		if old != nil {
			return fault.InField("name", fault.New(fault.Conflict,
				"there is already a saved audience named %q; choose another name, or edit that one", name))
		}
		return nil
	})
}

// ReplaceAudience is SaveAudience for an audience that still has a version.
func (s *Service) ReplaceAudience(ctx context.Context, audience Audience, version string) error {
	return s.putAudience(ctx, audience, func(name string, old *store.Record) error {
		switch {
		case old == nil:
			return fault.InField("version", fault.New(fault.Conflict,
				"%.200s was deleted or renamed after you opened it, so your change was not saved", query.Quote(name)))
		case old.Definition().Version() != version && old.Definition() != audience.definition():
			return store.ErrAudienceChanged
		}
		return nil
	})
}

// definition is the audience as it is stored. The query is empty if it cannot be read.
func (a Audience) definition() store.Definition {
	definition := store.Definition{Description: strings.TrimSpace(a.Description)}
	if expr, err := query.Parse(a.Query); err == nil {
		definition.Query = expr.String()
	}
	return definition
}

// Redefines reports whether saving an audience would change the query of one that exists.
func Redefines(ctx context.Context, in *store.Store, audience Audience) (bool, error) {
	records, err := in.Lookup(ctx, strings.TrimSpace(audience.Name))
	if err != nil || records[0] == nil || records[0].Kind != store.Audience {
		return false, err
	}
	// A renaming can leave quotes in a stored query that printing would drop.
	return Audience{Query: records[0].Query}.definition().Query != audience.definition().Query, nil
}

// withAudiences runs a change that must be checked against the saved audiences. No
// other such change, in any process, comes between its checks and its write.
func withAudiences(ctx context.Context, redis *conn.Conn, in *store.Store, change func(ctx context.Context, saved []*store.Record) error) error {
	// A store that is of a newer format, or is being restored, must not get the lock's key.
	if _, err := in.Settings(ctx); err != nil {
		return err
	}
	return redis.AwaitLock(conn.OnMaster(ctx), in.LockKey("audiences"), func(ctx context.Context) error {
		saved, err := in.Audiences(ctx)
		if err != nil {
			return err
		}
		return change(ctx, saved)
	})
}

// named finds a record among some that are sorted by name. It returns nil if there is none.
func named(records []*store.Record, name string) *store.Record {
	if i, found := slices.BinarySearchFunc(records, name, func(r *store.Record, name string) int { return strings.Compare(r.Name, name) }); found {
		return records[i]
	}
	return nil
}

func errNoAudience(name string) error {
	return fault.New(fault.NotFound, "there is no saved audience named %.200s", query.Quote(name))
}

// putAudience saves an audience, unless accept refuses the one that it would replace, which is nil if there is none.
func (s *Service) putAudience(ctx context.Context, audience Audience, accept func(name string, old *store.Record) error) error {
	return withAudiences(ctx, s.Conn, s.Store, func(ctx context.Context, saved []*store.Record) error {
		name := strings.TrimSpace(audience.Name)
		old := named(saved, name)
		if err := accept(name, old); err != nil {
			return err
		}
		if err := s.checkAudience(ctx, audience, saved); err != nil {
			return err
		}
		settings, err := s.Store.Settings(ctx)
		if err != nil {
			return err
		}
		if err := s.Writes.Admit(ctx, settings, []*store.Intent{store.NewIntent(name, store.Audience)}); err != nil {
			return err
		}
		return s.Store.SwapAudience(ctx, name, old.Definition(), audience.definition())
	})
}

// DeleteAudience deletes an audience that no other one uses.
func (s *Service) DeleteAudience(ctx context.Context, name string) error {
	return withAudiences(ctx, s.Conn, s.Store, func(ctx context.Context, saved []*store.Record) error {
		old := named(saved, name)
		if old == nil {
			return errNoAudience(name)
		}
		if err := DependentsOf(saved).CheckUnused(name); err != nil {
			return err
		}
		return s.Store.SwapAudience(ctx, name, old.Definition(), store.Definition{})
	})
}

// Table is the list as rows.
func (l *AudienceList) Table() table.Table {
	t := table.Headed("name", "query", "description", "used by")
	for _, a := range l.Audiences {
		t.Add(table.Text(a.Name), table.Text(a.Query), table.Text(a.Description), table.Words(message.List(a.UsedBy)))
	}
	return t
}
