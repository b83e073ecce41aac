package act

import (
	"context"
	"strings"

	"rollcall/service/account"
	"rollcall/service/message"
)

// DeleteAudience deletes a saved audience that no other one uses. It needs [account.Edit].
func (a *Acts) DeleteAudience(ctx context.Context, by account.Actor, name string) error {
	if err := by.Need(account.Edit); err != nil {
		return err
	}
	if err := a.service.DeleteAudience(ctx, name); err != nil {
		return err
	}
	return a.logChange(ctx, by, account.Deleted, message.Sense("log", "the saved audience %s", name))
}

// RenameAudience renames a saved audience as [rollcall/service/report.Reports.RenameAudience] does. It needs [account.Edit].
func (a *Acts) RenameAudience(ctx context.Context, by account.Actor, from, to string) error {
	if err := by.Need(account.Edit); err != nil {
		return err
	}
	if err := a.reports.RenameAudience(ctx, by.String(), from, to); err != nil {
		return err
	}
	return a.logChange(ctx, by, account.Changed, message.New("the name of the saved audience %s to %s", from, strings.TrimSpace(to)))
}
