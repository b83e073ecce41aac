package cli

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
)

// logAction records what a command has done.
func logAction(ctx context.Context, svc *service.Service, action account.Action, what string) error {
	return account.New(svc).Log(ctx, account.CommandLine, action, what)
}

// logExport leaves a store that nobody logs in to unwritten, as any other question does.
func logExport(ctx context.Context, svc *service.Service, what string) error {
	if used, err := account.New(svc).InUse(ctx); !used || err != nil {
		return err
	}
	return logAction(ctx, svc, account.Exported, what)
}
