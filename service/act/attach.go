package act

import (
	"cmp"
	"context"
	"strings"

	"rollcall/service"
	"rollcall/service/account"
)

// Attach attaches keys as [service.Service.AttachNow] does. It needs [account.Administer].
// If only the archiving fails, the keys are attached, so that is logged and they are returned with the error.
func (a *Acts) Attach(ctx context.Context, by account.Actor, attachment service.Attachment, progress func(done, total int)) (*service.AttachedKeys, error) {
	if err := by.Need(account.Administer); err != nil {
		return nil, err
	}
	keys, err := a.service.AttachNow(ctx, attachment, progress)
	if keys == nil {
		return nil, err
	}
	attachment.Name, attachment.Pattern = keys.Name, keys.Pattern
	return keys, cmp.Or(err, a.logChange(ctx, by, account.Changed, account.AttachedWords(attachment)))
}

// Accept attaches the clear proposals of a discovery as [service.Service.Accept] does. It needs [account.Administer].
// If it fails part of the way, those that were attached until then are logged.
func (a *Acts) Accept(ctx context.Context, by account.Actor, found *service.Discovery, archive bool, progress func(name string) func(done, total int)) error {
	if err := by.Need(account.Administer); err != nil {
		return err
	}
	before := countAttached(found)
	err := a.service.Accept(ctx, found, archive, progress)
	if err != nil && countAttached(found) == before {
		return err
	}
	return cmp.Or(err, a.logChange(ctx, by, account.Changed, account.AcceptedWords(found)))
}

func countAttached(found *service.Discovery) (count int) {
	for _, proposal := range found.Proposals {
		if proposal.Attached {
			count++
		}
	}
	return count
}

// Detach ends an attachment, and leaves its keys and its archive. It needs [account.Administer].
func (a *Acts) Detach(ctx context.Context, by account.Actor, name string) error {
	if err := by.Need(account.Administer); err != nil {
		return err
	}
	if err := a.service.Detach(ctx, name); err != nil {
		return err
	}
	return a.logChange(ctx, by, account.Changed, account.DetachedWords(strings.TrimSpace(name)))
}
