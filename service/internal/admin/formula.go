package admin

import (
	"context"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/table"
)

// Formula is a name for a metric, which any other metric may use.
type Formula struct {
	Name        string `json:"name" form:"name"`
	Metric      string `json:"metric" form:"metric"`
	Description string `json:"description" form:"description"`
}

// SavedFormula is a formula and the other formulas that depend on it, directly or not.
type SavedFormula struct {
	Formula
	UsedBy []string `json:"used_by"`
	// Version changes with the metric and the description. ReplaceFormula takes it.
	Version string `json:"version"`
}

// FormulaList is every saved formula, sorted by name.
type FormulaList struct {
	Formulas []SavedFormula `json:"formulas"`
}

func (f Formula) draft() draft {
	return draft{store.Formula, strings.TrimSpace(f.Name), f.Metric, f.Description}
}

// Formulas lists the saved formulas.
func (s *Service) Formulas(ctx context.Context) (*FormulaList, error) {
	records, err := s.Store.ListDefinitions(ctx)
	if err != nil {
		return nil, err
	}
	dependents := DependentsOf(records)
	list := &FormulaList{Formulas: []SavedFormula{}}
	for _, r := range records {
		if r.Kind == store.Formula {
			users := append([]string{}, namesOf(dependents.all(r.Name), store.Formula)...)
			list.Formulas = append(list.Formulas, SavedFormula{Formula{r.Name, r.Query, r.Description}, users, r.Definition().Version()})
		}
	}
	return list, nil
}

// Table is the list as rows.
func (l *FormulaList) Table() table.Table {
	t := table.Headed("name", "metric", "description", "used by")
	for _, f := range l.Formulas {
		t.Add(table.Text(f.Name), table.Text(f.Metric), table.Text(f.Description), table.Words(message.List(f.UsedBy)))
	}
	return t
}
