package handlers

import (
	"context"

	"rollcall/service"
	"rollcall/service/report"
)

// Saving is the ways to save one kind of definition, which is a [service.Audience] or a [service.Formula].
type Saving[T any] struct {
	Check, Create, Save func(context.Context, T) error
	Replace             func(ctx context.Context, definition T, version string) error
	// Affected finds what saving it would change.
	Affected func(context.Context, T) (report.Dependents, error)
}

// Audiences is the ways to save an audience.
func Audiences(s *service.Service, reports *report.Reports) Saving[service.Audience] {
	return Saving[service.Audience]{s.CheckAudience, s.CreateAudience, s.SaveAudience, s.ReplaceAudience, reports.DependentsOfSaving}
}

// Formulas is the ways to save a formula.
func Formulas(s *service.Service, reports *report.Reports) Saving[service.Formula] {
	return Saving[service.Formula]{s.CheckFormula, s.CreateFormula, s.SaveFormula, s.ReplaceFormula, reports.DependentsOfSavingFormula}
}
