package act

import (
	"context"
	"slices"

	"rollcall/internal/starter"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
)

// MakeStarterDashboard saves a dashboard of the usual reports that the store's data supports, titled in a language, or
// in English for nil. If that dashboard has been made before, it only returns it. It needs [account.Edit].
func (a *Acts) MakeStarterDashboard(ctx context.Context, by account.Actor, language message.Translator) (report.Dashboard, error) {
	if err := by.Need(account.Edit); err != nil {
		return report.Dashboard{}, err
	}
	plan, err := starter.Propose(ctx, a.service)
	if err != nil {
		return report.Dashboard{}, err
	}
	if plan == nil {
		return report.Dashboard{}, fault.New(fault.InvalidInput, "no event has any data yet; bring some in first, or if keys are attached, check %s", message.Flag("source"))
	}
	others, err := a.reports.Dashboards(ctx)
	if err != nil {
		return report.Dashboard{}, err
	}
	if at := slices.IndexFunc(others, func(d report.Dashboard) bool { return d.ID == plan.ID() }); at >= 0 {
		return others[at], nil
	}
	dashboard, made, err := a.reports.CreateDashboardWith(ctx, by.String(), plan.ID(), plan.Heading(language, others), starter.Worded(plan.Tiles(), language))
	if !made {
		return dashboard, err
	}
	return dashboard, a.logChange(ctx, by, account.Changed, message.New("dashboards: made %q from the data", dashboard.Title))
}
