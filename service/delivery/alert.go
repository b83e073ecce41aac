package delivery

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/revision"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
)

// AlertStatus is how an alert stands. A new one is OK.
type AlertStatus string

// The values of AlertStatus.
const (
	OK     AlertStatus = "ok"
	Firing AlertStatus = "firing"
	NoData AlertStatus = "no-data"
)

// Words is the status as a label.
func (s AlertStatus) Words() message.Message {
	switch s {
	case Firing:
		return message.Sense("alert", "Firing")
	case NoData:
		return message.Sense("alert", "No data")
	}
	return message.Sense("alert", "OK")
}

// Verdict is what an alert makes of one period, or of Redis at one time.
type Verdict struct {
	Status AlertStatus `json:"status"`
	// Value is null where it is not known. For Redis it is the part of the memory limit in use, or a number of evicted
	// keys, new findings or days that are not archived. For a feed it is the lag in minutes.
	Value service.Value `json:"value"`
	// Period is 2026-12-01 or 2026-12-01T09. It is empty for Redis and for a feed.
	Period string `json:"period,omitempty"`
	// WeekBefore is the value that a drop or a rise is measured from.
	WeekBefore service.Value `json:"week_before,omitzero"`
	// Reason says why there is no data, or what was found in Redis.
	Reason string `json:"reason,omitempty" said:""`

	said message.Said
}

// MessageOf gives the Reason as a value. It implements message.Recaller.
func (v Verdict) MessageOf(text string) message.Message { return v.said.Recall(text) }

type storedAlert struct {
	ID string `json:"id"`
	Rule
	report.Revision
	Form service.MetricForm `json:"form,omitempty"`
	// Edition counts the changes of its condition. Progress of an earlier edition says nothing of it.
	Edition int `json:"edition,omitempty"`
}

// Alert tells some channels when a metric, Redis or a feed changes its status. Its Channels leave out those that have been deleted.
type Alert struct {
	ID string `json:"id"`
	Rule
	report.Revision
	// Form says what sort of number the Value is.
	Form service.MetricForm `json:"form"`
	Verdict
	// Since is when it took on its status, and Checked when it was last judged. Either is zero until that has happened.
	Since   time.Time `json:"since,omitzero"`
	Checked time.Time `json:"checked,omitzero"`
	// Awaited is a later period than that of the verdict, whose data is being waited for.
	Awaited    string    `json:"awaited,omitempty"`
	MutedUntil time.Time `json:"muted_until,omitzero"`
	// Failure is why it could not be judged the last time, or why nobody would be told.
	Failure string `json:"failure,omitempty" said:""`
}

// Condition says in a sentence when the alert fires.
func (a Alert) Condition() message.Message { return a.condition(a.Form) }

var errNoAlert = fault.New(fault.NotFound, "there is no such alert; it may have been deleted")

// checkAlert tidies the rule of an alert and gives it its form, or refuses it.
func (d *Deliveries) checkAlert(ctx context.Context, a *storedAlert) error {
	a.Title = strings.TrimSpace(a.Title)
	if err := plain.Check("title", message.Sense("kind of text", "title"), a.Title, maxTitleBytes); err != nil {
		return err
	} else if err := a.tidyCondition(); err != nil {
		return err
	}
	if a.Form = service.CountForm; a.Redis.IsMemory() {
		a.Form = service.ShareForm
	} else if a.Feed != "" {
		if err := d.checkFeed(ctx, &a.Rule); err != nil {
			return err
		}
	} else if a.onMetric() {
		now, err := d.service.Now(ctx)
		if err != nil {
			return err
		}
		readings, err := d.gauge(a.Rule).day(ctx, period.DayOf(now)-1)
		if a.Form = readings.Form; err != nil {
			return err
		}
	}
	channels, err := d.chooseChannels(ctx, "channels", a.Channels...)
	a.Channels = idsOf(channels)
	return err
}

// CreateAlert saves a new alert. It is first judged by CheckDue or CheckAlert.
func (d *Deliveries) CreateAlert(ctx context.Context, author string, rule Rule) (Alert, error) {
	a := storedAlert{ID: document.NewID(), Rule: rule, Revision: revision.First(author, d.now())}
	if err := d.checkAlert(ctx, &a); err != nil {
		return Alert{}, err
	}
	if err := d.alerts.Add(ctx, a.ID, a); err != nil {
		return Alert{}, err
	}
	return d.begin(ctx, a.ID)
}

// UpdateAlert replaces the rule of an alert, unless it has been saved since the given version. With another condition the
// alert begins again as OK. Once that is judged, its channels hear if it fires, or if what they last heard no longer holds.
func (d *Deliveries) UpdateAlert(ctx context.Context, editor, id string, version int, rule Rule) (Alert, error) {
	err := d.alerts.Change(ctx, id, func(old *storedAlert) (_ *storedAlert, err error) {
		if old == nil {
			return nil, errNoAlert
		}
		a := storedAlert{ID: id, Rule: rule, Edition: old.Edition}
		if a.Revision, err = revision.Next(old.Revision, version, editor, d.now()); err != nil {
			return nil, err
		}
		if err = d.checkAlert(ctx, &a); !a.sameCondition(old.Rule) {
			a.Edition++
		}
		return &a, err
	})
	if err != nil {
		return Alert{}, err
	}
	return d.begin(ctx, id)
}

// begin stores the progress of an alert that has just been saved. That fails a judging of its old rule that is under way,
// and notes what is old news in Redis.
func (d *Deliveries) begin(ctx context.Context, id string) (Alert, error) {
	_, _ = d.advance(ctx, id, func(w *watch) error { // the alert is saved, and its first judging does the same
		if w.Seen == nil && (w.Redis.isEvictions() || w.Redis == RedisFindings) {
			_, err := d.judgeRedis(ctx, w)
			return err
		}
		return nil
	})
	return d.Alert(ctx, id)
}

// DeleteAlert deletes an alert with its history. Its messages that are in the outbox are still sent.
func (d *Deliveries) DeleteAlert(ctx context.Context, id string) error {
	if a, err := d.alerts.Get(ctx, id); a == nil || err != nil {
		return cmp.Or(err, error(errNoAlert))
	}
	return d.remove(ctx, d.alerts.Key, id)
}

// Alert returns an alert as it was last judged.
func (d *Deliveries) Alert(ctx context.Context, id string) (Alert, error) {
	w, err := d.watch(ctx, id)
	if err != nil {
		return Alert{}, err
	}
	channels, err := d.remaining(ctx, w.Channels)
	a := Alert{ID: id, Rule: w.Rule, Revision: w.Revision, Form: w.Form, Verdict: w.Last.verdict(), Since: w.Since, Checked: w.Checked, Awaited: w.Awaited}
	if a.Channels = idsOf(channels); w.muted(d.now()) {
		a.MutedUntil = w.MutedUntil
	}
	if len(channels) == 0 {
		a.Failure = a.said.Add(message.New("its channels have been deleted; choose another"))
	} else if w.Failure != nil {
		a.Failure = a.said.Add(w.Failure.Message())
	}
	return a, err
}

// Alerts lists the alerts, sorted by title.
func (d *Deliveries) Alerts(ctx context.Context) ([]Alert, error) {
	stored, err := d.alerts.All(ctx)
	alerts := []Alert{}
	for _, s := range stored {
		if a, err := d.Alert(ctx, s.ID); err == nil {
			alerts = append(alerts, a)
		} else if !isGone(err) {
			return nil, err
		}
	}
	slices.SortFunc(alerts, func(a, b Alert) int { return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID)) })
	return alerts, err
}

// AlertChange is a line of an alert's history: a change of its status, or a further finding while it fires.
type AlertChange struct {
	Time time.Time `json:"time"`
	Verdict
	// Muted says that no message was sent at the time.
	Muted bool `json:"muted,omitempty"`
	// Edited marks the line at which its condition was changed, and it began again.
	Edited bool `json:"edited,omitempty"`
	// Form is that of the Value, whose metric may since have been changed.
	Form service.MetricForm `json:"form"`
}

type storedChange struct {
	Time time.Time `json:"time"`
	judgement
	Form   service.MetricForm `json:"form"`
	Muted  bool               `json:"muted,omitempty"`
	Edited bool               `json:"edited,omitempty"`
}

// AlertHistory lists the last 200 changes of an alert, newest first.
func (d *Deliveries) AlertHistory(ctx context.Context, id string) ([]AlertChange, error) {
	if a, err := d.alerts.Get(ctx, id); a == nil || err != nil {
		return nil, cmp.Or(err, error(errNoAlert))
	}
	key := keyspace.AlertHistory.Key(d.prefix, id)
	lines, err := d.home.Redis.LRange(ctx, key, 0, -1).Result()
	if err != nil {
		return nil, d.home.Redis.Explain(err)
	}
	changes := make([]AlertChange, len(lines))
	for i, line := range lines {
		c, err := document.Decode[storedChange](key, line)
		if err != nil {
			return nil, err
		}
		changes[i] = AlertChange{Time: c.Time, Verdict: c.verdict(), Muted: c.Muted, Edited: c.Edited, Form: c.Form}
	}
	return changes, nil
}
