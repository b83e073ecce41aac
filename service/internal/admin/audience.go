package admin

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/message"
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
	// Formulas is the formulas that depend on it, directly or not.
	Formulas []string `json:"formulas,omitempty"`
}

// AudienceList is every saved audience, sorted by name.
type AudienceList struct {
	Audiences []SavedAudience `json:"audiences"`
}

func (a Audience) draft() draft {
	return draft{store.Audience, strings.TrimSpace(a.Name), a.Query, a.Description}
}

// Audiences lists the saved audiences.
func (s *Service) Audiences(ctx context.Context) (*AudienceList, error) {
	records, err := s.Store.ListDefinitions(ctx)
	if err != nil {
		return nil, err
	}
	dependents := DependentsOf(records)
	list := &AudienceList{Audiences: []SavedAudience{}}
	for _, r := range records {
		if r.Kind == store.Audience {
			users := dependents.all(r.Name)
			list.Audiences = append(list.Audiences, SavedAudience{
				Audience{r.Name, r.Query, r.Description}, append([]string{}, namesOf(users, store.Audience)...), r.Definition().Version(), namesOf(users, store.Formula),
			})
		}
	}
	return list, nil
}

// Table is the list as rows.
func (l *AudienceList) Table() table.Table {
	t := table.Headed("name", "query", "description", "used by")
	for _, a := range l.Audiences {
		t.Add(table.Text(a.Name), table.Text(a.Query), table.Text(a.Description), table.Words(message.List(slices.Concat(a.UsedBy, a.Formulas))))
	}
	return t
}
