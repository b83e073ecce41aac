package act

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/message"
)

// Members lists one page of the ids that match a query. It needs [account.Edit].
// shownAs tells the log in what form the actor gets them, such as "json".
func (a *Acts) Members(ctx context.Context, by account.Actor, request service.MembersRequest, shownAs string) (*service.MembersResult, error) {
	if err := by.Need(account.Edit); err != nil {
		return nil, err
	}
	page, err := a.service.Members(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := a.logExport(ctx, by, account.MembersWords(shownAs, request, page.Outcome)); err != nil {
		return nil, err
	}
	return page, nil
}

// Export prepares a file of all the ids that match a query, for the caller to write. It needs [account.Edit].
func (a *Acts) Export(ctx context.Context, by account.Actor, request service.MembersRequest, format string) (*service.Export, error) {
	if err := by.Need(account.Edit); err != nil {
		return nil, err
	}
	export, err := a.service.Export(ctx, request, format)
	if err != nil {
		return nil, err
	}
	if err := a.logExport(ctx, by, account.MembersWords(format, request, export.Outcome)); err != nil {
		return nil, err
	}
	return export, nil
}

// logExport records an export that is about to begin. In a store without people or tokens, the
// command line's is not logged: like any other question, it leaves such a store unwritten.
func (a *Acts) logExport(ctx context.Context, by account.Actor, what message.Message) error {
	if a.accounts == nil {
		return nil
	}
	if by == account.CommandLine {
		if used, err := a.accounts.InUse(ctx); !used || err != nil {
			return err
		}
	}
	return a.accounts.LogWords(ctx, by, account.Exported, what)
}
