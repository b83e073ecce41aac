package act

import (
	"context"
	"errors"

	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/report"
)

// DeleteReport deletes a report with its links, runs and subscriptions, and returns its title. It needs [account.Edit].
func (a *Acts) DeleteReport(ctx context.Context, by account.Actor, id string) (title string, err error) {
	if err := by.Need(account.Edit); err != nil {
		return "", err
	}
	saved, err := a.reports.Get(ctx, id)
	if err != nil {
		return "", err
	}
	if err := a.reports.Delete(ctx, id); err != nil {
		return "", err
	}
	return saved.Title, errors.Join(a.logChange(ctx, by, account.Deleted, message.Sense("log", "the report %s", saved.Title)), a.deliveries.DropOrphans(ctx))
}

// DeleteDashboard deletes a dashboard with its links and subscriptions, and returns its title. It needs [account.Edit].
func (a *Acts) DeleteDashboard(ctx context.Context, by account.Actor, id string) (title string, err error) {
	if err := by.Need(account.Edit); err != nil {
		return "", err
	}
	saved, _, err := a.reports.Dashboard(ctx, id)
	if err != nil {
		return "", err
	}
	if err := a.reports.DeleteDashboard(ctx, id); err != nil {
		return "", err
	}
	return saved.Title, errors.Join(a.logChange(ctx, by, account.Deleted, message.Sense("log", "the dashboard %s", saved.Title)), a.deliveries.DropOrphans(ctx))
}

// Share makes a link that shows a report or a dashboard without a login. It needs [account.Edit].
func (a *Acts) Share(ctx context.Context, by account.Actor, subject report.Subject, sharing report.Sharing) (report.Link, error) {
	if err := by.Need(account.Edit); err != nil {
		return report.Link{}, err
	}
	link, err := a.reports.Share(ctx, by.String(), subject, sharing)
	if err != nil {
		return report.Link{}, err
	}
	return link, a.logChange(ctx, by, account.Shared, describeLink(link))
}

// Revoke ends the share link that has an id. It needs [account.Edit].
func (a *Acts) Revoke(ctx context.Context, by account.Actor, id string) error {
	if err := by.Need(account.Edit); err != nil {
		return err
	}
	link, err := a.reports.Revoke(ctx, id)
	if err != nil {
		return err
	}
	return a.logChange(ctx, by, account.Revoked, describeLink(link))
}

// describeLink words a link for the log. It names the link by its id, which does not open it.
func describeLink(link report.Link) message.Message {
	words := message.New("the %s %q, by the live link %s", link.Subject.Kind.Noun(), link.Title, link.ID)
	if link.Frozen {
		words = message.New("the %s %q, by the frozen link %s", link.Subject.Kind.Noun(), link.Title, link.ID)
	}
	if link.Annotations {
		return message.Sense("link", "%s, with annotations", words)
	}
	return words
}
