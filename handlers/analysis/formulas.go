package analysis

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	view "rollcall/views/analysis"
)

// SavedFormulas returns the handlers of the pages of saved formulas.
func (h *Handlers) SavedFormulas() *Definitions[service.Formula] {
	return &Definitions[service.Formula]{
		h: h, kind: view.FormulaKind, listPage: view.Formulas,
		saving: handlers.Formulas(h.Service, h.Reports), rename: h.Acts.RenameFormula, remove: h.Acts.DeleteFormula,
		list: h.formulas,
		value: func(t view.TypedDefinition) service.Formula {
			return service.Formula{Name: t.Name, Metric: t.Text, Description: t.Description}
		},
	}
}

func (h *Handlers) formulas(ctx context.Context) (saved []view.Definition, err error) {
	list, err := h.Service.Formulas(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range list.Formulas {
		saved = append(saved, view.Definition{
			Name: f.Name, Text: f.Metric, Description: f.Description, Version: f.Version, Formulas: f.UsedBy,
		})
	}
	return saved, nil
}
