package admin

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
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
}

// AudienceList is every saved audience, sorted by name.
type AudienceList struct {
	Audiences []SavedAudience `json:"audiences"`
}

// Audiences lists the saved audiences.
func (s *Service) Audiences(ctx context.Context) (*AudienceList, error) {
	records, err := s.Store.Audiences(ctx)
	if err != nil {
		return nil, err
	}
	dependents := DependentsOf(records)
	list := &AudienceList{Audiences: []SavedAudience{}}
	for _, r := range records {
		list.Audiences = append(list.Audiences, SavedAudience{Audience{r.Name, r.Query, r.Description}, dependents.all(r.Name)})
	}
	return list, nil
}

// SaveAudience defines or redefines an audience.
func (s *Service) SaveAudience(ctx context.Context, audience Audience) error {
	return s.withAudiences(ctx, func(ctx context.Context, saved []*store.Record) error {
		return s.putAudience(ctx, audience, saved)
	})
}

// CreateAudience is SaveAudience for a name that no audience has.
func (s *Service) CreateAudience(ctx context.Context, audience Audience) error {
	return s.withAudiences(ctx, func(ctx context.Context, saved []*store.Record) error {
		if name := strings.TrimSpace(audience.Name); hasName(saved, name) {
			return fault.InField("name", fault.New(fault.Conflict,
				"there is already a saved audience named %q; choose another name, or edit that one", name))
		}
		return s.putAudience(ctx, audience, saved)
	})
}

// withAudiences runs a change that must be checked against the saved audiences. No
// other such change, in any process, comes between its checks and its write.
func (s *Service) withAudiences(ctx context.Context, change func(ctx context.Context, saved []*store.Record) error) error {
	// A store that is of a newer format, or is being restored, must not get the lock's key.
	if _, err := s.Store.Settings(ctx); err != nil {
		return err
	}
	return s.Conn.AwaitLock(ctx, s.Store.LockKey("audiences"), func(ctx context.Context) error {
		saved, err := s.Store.Audiences(ctx)
		if err != nil {
			return err
		}
		return change(ctx, saved)
	})
}

func hasName(records []*store.Record, name string) bool {
	return slices.ContainsFunc(records, func(r *store.Record) bool { return r.Name == name })
}

func (s *Service) putAudience(ctx context.Context, audience Audience, saved []*store.Record) error {
	name, description := strings.TrimSpace(audience.Name), strings.TrimSpace(audience.Description)
	if err := input.CheckName(store.Audience, name); err != nil {
		return fault.Invalid("name", "%w", err)
	}
	if err := plain.CheckDescription(description); err != nil {
		return err
	}
	expr, err := query.Parse(audience.Query)
	if err != nil {
		return fault.InField("query", err)
	}
	intents := []*store.Intent{store.NewIntent(name, store.Audience)}
	if err := s.Store.Check(ctx, intents); err != nil {
		return fault.InField("name", err)
	}
	q, err := s.Analyses.Begin(ctx, analysis.Scope{})
	if err != nil {
		return err
	}
	q.Suppose(name, expr.String())
	if _, err := q.Bind(ctx, "query", expr); err != nil {
		return err
	}
	// The query was bound first so that its mistakes have positions. Binding the name too counts
	// this audience against the limit on nesting.
	if _, err := q.Bind(ctx, "query", query.Name{Name: name}); err != nil {
		return err
	}
	if err := s.refuseDeleting(ctx, query.Names(expr)); err != nil {
		return err
	}
	for _, dependent := range DependentsOf(saved).all(name) {
		if _, err := q.Bind(ctx, "query", query.Name{Name: dependent}); err != nil && fault.From(err).Code.BadInput() {
			return fault.InField("query", fault.New(fault.Conflict, "that would break %s, which uses it: %w", query.Quote(dependent), err))
		} else if err != nil {
			return err
		}
	}
	if err := s.Writes.Admit(ctx, q.Settings(), intents); err != nil {
		return err
	}
	return s.Store.PutAudience(ctx, name, expr.String(), description)
}

// refuseDeleting refuses names that are being deleted. Their deletion has already checked that no audience uses them.
func (s *Service) refuseDeleting(ctx context.Context, names []string) error {
	records, err := s.Store.Lookup(ctx, names...)
	for _, record := range records {
		if record != nil && record.Deleting {
			return fault.InField("query", fault.New(fault.Conflict, "%s is being deleted, so an audience cannot use it", query.Quote(record.Name)))
		}
	}
	return err
}

// DeleteAudience deletes an audience that no other one uses.
func (s *Service) DeleteAudience(ctx context.Context, name string) error {
	return s.withAudiences(ctx, func(ctx context.Context, saved []*store.Record) error {
		if !hasName(saved, name) {
			return fault.New(fault.NotFound, "there is no saved audience named %s", query.Quote(name))
		}
		if err := DependentsOf(saved).CheckUnused(name); err != nil {
			return err
		}
		return s.Store.PutAudience(ctx, name, "", "")
	})
}

// Table is the list as rows.
func (l *AudienceList) Table() table.Table {
	t := table.New("name", "query", "description", "used by")
	for _, a := range l.Audiences {
		t.Add(table.Text(a.Name), table.Text(a.Query), table.Text(a.Description), table.Text(strings.Join(a.UsedBy, ", ")))
	}
	return t
}
