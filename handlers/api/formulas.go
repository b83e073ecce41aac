package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

func (a *API) formulas(ctx context.Context, _ struct{}) (*service.FormulaList, error) {
	return a.Service.Formulas(ctx)
}

// formulaDefinition is a service.Formula whose description may be left out, and the conditions for saving it.
type formulaDefinition struct {
	Name        string `json:"name"`
	Metric      string `json:"metric"`
	Description string `json:"description,omitempty"`
	// Version has it saved only over the formula that was listed with this version.
	Version string `json:"version,omitempty"`
	// New has it saved only if no formula has the name.
	New bool `json:"new,omitempty"`
}

func (a *API) saveFormula(ctx context.Context, body formulaDefinition) error {
	if body.New && body.Version != "" {
		return fault.Invalid("version", "a new formula has no version; give either new or version")
	}
	formula := service.Formula{Name: body.Name, Metric: body.Metric, Description: body.Description}
	return saveDefinition(ctx, handlers.Formulas(a.Service, a.Reports), formula, body.Version, body.New)
}

type formulaRenaming struct {
	Name string `json:"name"`
	To   string `json:"to"`
}

func (a *API) renameFormula(ctx context.Context, renaming formulaRenaming) error {
	if renaming.Name == "" {
		return fault.Invalid("name", "name is needed: the formula to rename")
	}
	return a.renameDefinition(ctx, a.Acts.RenameFormula, renaming.Name, renaming.To)
}

type formulaName struct {
	Name string `form:"name"`
}

func (a *API) deleteFormula(ctx context.Context, formula formulaName) error {
	if formula.Name == "" {
		return fault.Invalid("name", "name is needed: the formula to delete")
	}
	return a.deleteDefinition(ctx, a.Acts.DeleteFormula, formula.Name)
}
