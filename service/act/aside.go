package act

import (
	"context"

	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/service/message"
)

// ClearAside removes the rows that a source has had set aside, and returns its count of them. It needs [account.Edit].
func (a *Acts) ClearAside(ctx context.Context, by account.Actor, source intake.Origin) (int64, error) {
	if err := by.Need(account.Edit); err != nil {
		return 0, err
	}
	if err := source.Check(); err != nil {
		return 0, err
	}
	counts, err := a.intake.AsideCounts(ctx)
	if err != nil || counts[source] == 0 {
		return 0, err
	}
	if err := a.intake.ClearAside(ctx, source); err != nil {
		return 0, err
	}
	return counts[source], a.logChange(ctx, by, account.Deleted, message.New("the rows set aside from %s", source.Words()))
}
