package service

import (
	"context"

	"rollcall/service/internal/admin"
	"rollcall/service/internal/store"
)

// Formula is a name for a metric, which any other metric may use.
type Formula = admin.Formula

// SavedFormula is a formula and the other formulas that depend on it, directly or not.
type SavedFormula = admin.SavedFormula

// FormulaList is every saved formula, sorted by name.
type FormulaList = admin.FormulaList

// Formulas lists the saved formulas.
func (s *Service) Formulas(ctx context.Context) (*FormulaList, error) { return s.admin.Formulas(ctx) }

// SaveFormula defines or redefines a formula, and the next question uses the new definition. One that would
// break another formula is refused. The first raises a format 1 store to format 2.
func (s *Service) SaveFormula(ctx context.Context, formula Formula) error {
	return s.admin.Define(ctx, formula)
}

// CreateFormula is SaveFormula for a name that no formula has, as CreateAudience is for an audience.
func (s *Service) CreateFormula(ctx context.Context, formula Formula) error {
	return s.admin.DefineNew(ctx, formula)
}

// ReplaceFormula is SaveFormula for a formula that still has the Version that Formulas gave, as ReplaceAudience is for an audience.
func (s *Service) ReplaceFormula(ctx context.Context, formula Formula, version string) error {
	return s.admin.Redefine(ctx, formula, version)
}

// CheckFormula says why SaveFormula would refuse a definition, and writes nothing.
func (s *Service) CheckFormula(ctx context.Context, formula Formula) error {
	return s.admin.CheckDefinition(ctx, formula)
}

// DeleteFormula deletes a formula that no other one uses.
func (s *Service) DeleteFormula(ctx context.Context, name string) error {
	return s.admin.DeleteDefinition(ctx, store.Formula, name)
}
