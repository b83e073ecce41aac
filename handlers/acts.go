package handlers

import (
	"context"
	"fmt"

	"rollcall/service/account"
	"rollcall/service/report"
)

// RemoveReport deletes a report and logs that.
func RemoveReport(ctx context.Context, reports *report.Reports, accounts *account.Accounts, id string) (title string, err error) {
	saved, err := reports.Get(ctx, id)
	if err != nil {
		return "", err
	}
	if err := reports.Delete(ctx, id); err != nil {
		return "", err
	}
	return saved.Title, Log(ctx, accounts, account.Deleted, "the report "+saved.Title)
}

// RemoveDashboard deletes a dashboard and logs that.
func RemoveDashboard(ctx context.Context, reports *report.Reports, accounts *account.Accounts, id string) (title string, err error) {
	saved, _, err := reports.Dashboard(ctx, id)
	if err != nil {
		return "", err
	}
	if err := reports.DeleteDashboard(ctx, id); err != nil {
		return "", err
	}
	return saved.Title, Log(ctx, accounts, account.Deleted, "the dashboard "+saved.Title)
}

// LogLink records that a link was made or revoked. It names the link by its id, which does not open it.
func LogLink(ctx context.Context, accounts *account.Accounts, action account.Action, link report.Link) error {
	return Log(ctx, accounts, action, fmt.Sprintf("the %s %q, by the %s link %s", link.Subject.Kind, link.Title, map[bool]string{true: "frozen", false: "live"}[link.Frozen], link.ID))
}
