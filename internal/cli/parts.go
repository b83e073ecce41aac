package cli

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/report"
)

// parts is an open store with all that a team keeps in it. Commands do their acts as account.CommandLine.
type parts struct {
	service    *service.Service
	accounts   *account.Accounts
	reports    *report.Reports
	deliveries *delivery.Deliveries
	intake     *intake.Intake
	acts       *act.Acts
}

// newParts builds each part once. accounts is nil for a server without logins.
func newParts(svc *service.Service, accounts *account.Accounts, sending delivery.Config) parts {
	reports := report.New(svc)
	deliveries := delivery.New(svc, reports, sending)
	return parts{svc, accounts, reports, deliveries, intake.New(svc), act.New(svc, accounts, reports, deliveries)}
}

// withParts is withStore for a command that needs more than the service, and sends nothing.
func (a *app) withParts(ctx context.Context, use func(parts) error) error {
	return a.withSendingParts(ctx, sendingFlags{}, use)
}

// withSendingParts is withParts for a command that sends messages.
func (a *app) withSendingParts(ctx context.Context, flags sendingFlags, use func(parts) error) error {
	sending, err := flags.config()
	if err != nil {
		return err
	}
	return a.withStore(ctx, func(svc *service.Service) error { return use(newParts(svc, account.New(svc), sending)) })
}
