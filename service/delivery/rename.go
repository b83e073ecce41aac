package delivery

import (
	"context"
	"errors"

	"rollcall/service/internal/document"
	"rollcall/service/internal/follow"
	"rollcall/service/internal/revision"
)

func (a storedAlert) question() follow.Question {
	return follow.Question{Metric: a.Metric, Where: a.Where}
}

func (s storedSubscription) question() follow.Question {
	if s.Audience == nil {
		return follow.Question{}
	}
	return follow.Question{Query: s.Audience.Query, Where: s.Audience.Where}
}

// listForReports gives all that may depend on a name, or on a report that does.
func (d *Deliveries) listForReports(ctx context.Context) (alerts []follow.Alert, subscriptions []follow.Subscription, err error) {
	storedAlerts, err := d.alerts.All(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range storedAlerts {
		alerts = append(alerts, follow.Alert{ID: a.ID, Title: a.Title, Question: a.question()})
	}
	storedSubscriptions, err := d.subscriptions.All(ctx)
	for _, s := range storedSubscriptions {
		subscriptions = append(subscriptions, follow.Subscription{ID: s.ID, Report: s.Report, Dashboard: s.Dashboard, Question: s.question()})
	}
	return alerts, subscriptions, err
}

// rename gives a new version to each alert and subscription that has a name. What they mean is the same, so an alert keeps
// its edition and with that its status, and a subscription its editor, who is accountable for its exports.
func (d *Deliveries) rename(ctx context.Context, editor, from, to string) error {
	alerts, subscriptions, err := d.listForReports(ctx)
	if err != nil {
		return err
	}
	for _, listed := range alerts {
		err := renameIn(ctx, d.alerts, listed.ID, listed.Question, from, to, func(a *storedAlert, q follow.Question) (err error) {
			a.Metric, a.Where = q.Metric, q.Where
			a.Revision, err = revision.Next(a.Revision, a.Version, editor, d.now())
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, listed := range subscriptions {
		err := renameIn(ctx, d.subscriptions, listed.ID, listed.Question, from, to, func(s *storedSubscription, q follow.Question) (err error) {
			s.Audience.Query, s.Audience.Where = q.Query, q.Where
			s.Revision, err = revision.Next(s.Revision, s.Version, s.Editor, d.now())
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var errUnchanged = errors.New("nothing to rename")

// renameIn changes a document whose listed question has the name. It reads that again, so an edit which came between is kept.
func renameIn[T interface{ question() follow.Question }](
	ctx context.Context, folder document.Folder[T], id string, listed follow.Question, from, to string, set func(*T, follow.Question) error,
) error {
	if renamed, err := listed.Renamed(from, to); err != nil || renamed == listed {
		return err
	}
	err := folder.Change(ctx, id, func(saved *T) (*T, error) {
		if saved == nil {
			return nil, errUnchanged
		}
		renamed, err := (*saved).question().Renamed(from, to)
		if err != nil {
			return nil, err
		} else if renamed == (*saved).question() {
			return nil, errUnchanged
		}
		return saved, set(saved, renamed)
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}
