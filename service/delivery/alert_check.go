package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rollcall/service/fault"
	"rollcall/service/message"
)

const (
	// settling is how long after its end a period is left for the writes that are on their way.
	settling = 5 * time.Minute
	// An alert is judged again after slowLook. One that costs next to nothing, or has failed, is after quickLook.
	slowLook  = 5 * time.Minute
	quickLook = time.Minute
)

// CheckAlert judges the last finished period now, or Redis as it is, and sends a message if the status has changed. It waits
// a few seconds for the receivers. A message that they have not taken by then is in the Outbox.
func (d *Deliveries) CheckAlert(ctx context.Context, id string) (Verdict, error) {
	now, err := d.service.Now(ctx)
	if err != nil {
		return Verdict{}, err
	}
	var failure error
	w, err := d.advance(ctx, id, func(w *watch) error {
		failure = d.look(ctx, w, now, false)
		return nil
	})
	if err != nil {
		return Verdict{}, err
	} else if d.sendPromptly(ctx, w); failure != nil {
		return Verdict{}, failure
	}
	return w.Last.verdict(), nil
}

// CheckDue judges the alerts whose time has come, and leaves their messages in the outbox. Unlike CheckAlert, it lets a
// period settle for five minutes, and waits for its data for as long as the rule says.
func (d *Deliveries) CheckDue(ctx context.Context) error {
	alerts, err := d.alerts.All(ctx)
	failures := []error{err}
	for _, a := range alerts {
		now, err := d.service.Now(ctx)
		if err != nil {
			return err
		}
		var failure error
		_, err = d.advance(ctx, a.ID, func(w *watch) error {
			if failure = nil; w.due(now) {
				failure = d.look(ctx, w, now, true)
			}
			return nil
		})
		if !isGone(err) && (err != nil || failure != nil) {
			failures = append(failures, fmt.Errorf("%s: %w", a.ID, errors.Join(failure, err)))
		}
	}
	return errors.Join(failures...)
}

// due reports whether CheckDue judges the alert now. At the end of a mute it does, so that no old news is sent.
func (w *watch) due(now time.Time) bool {
	pause := slowLook
	if w.Failure != nil || !w.onMetric() && w.Redis != RedisArchive {
		pause = quickLook
	}
	if w.onMetric() {
		settled := lastFinished(w.Unit, now).end.Add(settling)
		if now.Before(settled) {
			return false
		} else if w.Checked.Before(settled) {
			return true
		}
	}
	return w.owes(now) || now.Sub(w.Checked).Abs() >= pause
}

// look judges an alert. patient leaves its status as it is while what was found may still pass. A failure leaves it too.
func (d *Deliveries) look(ctx context.Context, w *watch, now time.Time, patient bool) error {
	// Another process has judged a period that has just ended, which by this one's reading of the clock has not.
	if w.onMetric() && lastFinished(w.Unit, now).label < w.Last.Period && w.Checked.Sub(now) < settling {
		return nil
	}
	judge := d.judgeRedis
	if w.Feed != "" {
		judge = d.judgeFeed
	} else if w.onMetric() {
		judge = func(ctx context.Context, w *watch) (outcome, error) { return d.judgeMetric(ctx, w, now) }
	}
	o, err := judge(ctx, w)
	switch w.Checked, w.Failure = d.now(), nil; {
	case err != nil:
		w.Failure = new(message.Of(err).Store())
	case patient && now.Before(o.certain) && o.Status != w.Last.Status:
		w.Awaited = o.Period
	default:
		w.take(o.judgement, o.news, w.Checked)
	}
	return err
}

// outcome is a judgement that has yet to be taken.
type outcome struct {
	judgement
	// certain is when it stops being too early to say so.
	certain time.Time
	// news says that it is worth a message even if the status stays.
	news bool
}

func (d *Deliveries) judgeMetric(ctx context.Context, w *watch, now time.Time) (outcome, error) {
	g := d.gauge(w.Rule)
	s, err := g.latest(ctx, now)
	if fault.Passing(err) {
		return outcome{}, err
	}
	j, failure := g.judge(ctx, s)
	if err == nil && j.Status == NoData { // data can still come, but waiting does not mend the metric itself
		return outcome{judgement: j, certain: lastFinished(w.Unit, now).end.Add(w.Patience())}, failure
	}
	return outcome{judgement: j}, failure
}
