package report_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

func TestFormulasAndMetricsFollowARenaming(t *testing.T) {
	t.Parallel()
	m, ctx := newTeam(t, redistest.Single(t)), t.Context()
	m.define("active", "signin")
	must(t, m.service.SaveFormula(ctx, service.Formula{Name: "dau", Metric: "users(active)"}))
	must(t, m.service.SaveFormula(ctx, service.Formula{Name: "half", Metric: "dau / 2"}))
	trend, tile := m.ask("Trend", "trend", "metric=users(active)&metric=dau-1"), m.ask("Tile", "metric", "m=half")

	dependents, err := m.Dependents(ctx, "signin")
	must(t, err)
	expect(t, "the summary", dependents.Summary().String(), "This affects what depends on signin: 1 saved audience, 2 saved formulas and 2 reports.")
	for metric, want := range map[string]int{"dau/2": 0, "dau / 3": 1} {
		dependents, err = m.DependentsOfSavingFormula(ctx, service.Formula{Name: "half", Metric: metric})
		must(t, err)
		expect(t, "the reports that change with "+metric, len(dependents.Reports), want)
	}

	must(t, m.RenameAudience(ctx, "bo", "active", "常客"))
	must(t, m.RenameFormula(ctx, "bo", "dau", "daily-users"))
	list, err := m.service.Formulas(ctx)
	must(t, err)
	var formulas []string
	for _, formula := range list.Formulas {
		formulas = append(formulas, formula.Name+"="+formula.Metric)
	}
	expect(t, "formulas", strings.Join(formulas, "; "), `daily-users=users(常客); half="daily-users" / 2`)
	expect(t, "params", m.current(trend.ID).Params, url.Values{"metric": {"users(常客)", `"daily-users"-1`}}.Encode())
	expect(t, "the version of a report that names neither", m.current(tile.ID).Version, 1)
}
