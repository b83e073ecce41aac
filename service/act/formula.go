package act

import (
	"context"
	"strings"

	"rollcall/service/account"
	"rollcall/service/message"
)

// DeleteFormula deletes a saved formula that no other one uses. It needs [account.Edit].
func (a *Acts) DeleteFormula(ctx context.Context, by account.Actor, name string) error {
	if err := by.Need(account.Edit); err != nil {
		return err
	}
	if err := a.service.DeleteFormula(ctx, name); err != nil {
		return err
	}
	return a.logChange(ctx, by, account.Deleted, message.Sense("log", "the saved formula %s", name))
}

// RenameFormula renames a saved formula as [rollcall/service/report.Reports.RenameFormula] does. It needs [account.Edit].
func (a *Acts) RenameFormula(ctx context.Context, by account.Actor, from, to string) error {
	if err := by.Need(account.Edit); err != nil {
		return err
	}
	if err := a.reports.RenameFormula(ctx, by.String(), from, to); err != nil {
		return err
	}
	return a.logChange(ctx, by, account.Changed, message.New("the name of the saved formula %s to %s", from, strings.TrimSpace(to)))
}
