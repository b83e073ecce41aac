// Package act does what a known person or token is accountable for: exporting ids, sharing and sending, starting a campaign,
// deleting and erasing, renaming an audience or a formula, making the starter dashboard, and changing people, tokens, channels, attachments, lifetimes and annotations.
//
// Each method checks the actor's role, does the work and writes one line to the activity log,
// so an act is the same from a page, the API and a command. A change is logged once it is
// made. An export is logged before any id is handed out, and is refused if that fails.
package act

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/service/report"
)

// Acts does acts on one store. It is safe for concurrent use.
type Acts struct {
	service    *service.Service
	accounts   *account.Accounts
	reports    *report.Reports
	deliveries *delivery.Deliveries
	intake     *intake.Intake
	// key is the idempotency key that Once was given.
	key string
}

// New returns the acts on a service's store. accounts is nil for a server without logins:
// roles are still checked, but nothing is logged, and there are no people or tokens to change.
func New(svc *service.Service, accounts *account.Accounts, reports *report.Reports, deliveries *delivery.Deliveries) *Acts {
	return &Acts{service: svc, accounts: accounts, reports: reports, deliveries: deliveries, intake: intake.New(svc)}
}

// Once returns acts whose Erase, SendAudience and StartCampaign take effect once for a key, as [service.Service.Once] describes.
// Each erasure is logged, also one that only repeats the first.
func (a *Acts) Once(key string) *Acts {
	keyed := *a
	keyed.service, keyed.key = a.service.Once(key), key
	return &keyed
}

// logChange records a change that has been made. Its error says so, since the caller sees only a failure.
func (a *Acts) logChange(ctx context.Context, by account.Actor, action account.Action, what message.Message) error {
	if a.accounts == nil {
		return nil
	}
	if err := a.accounts.LogWords(ctx, by, action, what); err != nil {
		return fault.New(fault.From(err).Code, "%w; the change itself was made", err)
	}
	return nil
}
