package delivery

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/briefing"
	"rollcall/service/internal/courier"
	"rollcall/service/internal/letter"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
)

// TestChannel sends a short message at once, and returns when the other side has accepted it.
func (d *Deliveries) TestChannel(ctx context.Context, id string) error {
	to, err := d.channel(ctx, id)
	if err != nil {
		return err
	}
	say := to.language().Say
	test := letter.Letter{
		Type: letter.Test, Lang: to.Lang, Time: d.now(), Title: say(message.New("A test from Rollcall")),
		Subtitle: say(message.New("The channel “%s” works. Reports and alerts will arrive here.", to.Name)),
	}
	if site := d.site(to); site != "" {
		test.Link = letter.Link{Label: say(message.New("Open Rollcall")), URL: site + "/"}
	}
	return d.sendAtOnce(ctx, to, "", test)
}

// Send sends a report or a dashboard at once, and returns when the other side has accepted it. If that fails it is not tried again.
func (d *Deliveries) Send(ctx context.Context, subject report.Subject, channel string) error {
	to, err := d.chooseChannels(ctx, "channel", channel)
	if err != nil {
		return err
	}
	answers, err := d.askNow(ctx, subject)
	if err != nil {
		return err
	} else if err := answers.Passing(); err != nil {
		return err
	}
	return d.sendAtOnce(ctx, to[0], answers.Title(), answers.Letter(to[0].language(), d.site(to[0])))
}

func (d *Deliveries) askNow(ctx context.Context, subject report.Subject) (*briefing.Briefing, error) {
	now, err := d.service.Now(ctx)
	if err != nil {
		return nil, err
	}
	return briefing.Ask(ctx, d.service, d.reports, subject, now, period.DayOf(now))
}

// sendAtOnce sends a letter past the outbox, and lists each of its messages among the recent.
func (d *Deliveries) sendAtOnce(ctx context.Context, to storedChannel, title string, l letter.Letter) error {
	parcels := d.parcels(to, title, Origin{}, l)
	for i, p := range parcels {
		err := d.sendParcel(ctx, to, p)
		if err != nil && i > 0 {
			return fault.New(fault.Undelivered, "only %d of the %d parts of the message were sent: %w", i, len(parcels), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (d *Deliveries) sendParcel(ctx context.Context, to storedChannel, p parcel) error {
	if paced, err := d.awaitTurn(ctx, to); err != nil {
		return err
	} else if !paced {
		busy := fault.New(fault.Throttled, "the channel has had as many messages as its service allows; try again in a minute")
		busy.RetryAfter = 60
		return busy
	}
	failure := d.sendPart(context.WithoutCancel(ctx), to, courier.Part{ID: p.ID, Body: p.body})
	p.Attempts++
	if p.settle(failure, d.now()); failure != nil {
		p.end(Failed, d.now())
	}
	_ = d.record(ctx, p.envelope) // the caller must hear what became of the message, and not of the list
	switch {
	case failure == nil:
		return nil
	case failure.Outcome == courier.Unknown:
		return fault.New(fault.Undelivered, "the message may not have arrived: %s", failure.Reason)
	}
	return fault.New(fault.Undelivered, "the message was not delivered: %s", failure.Reason)
}

// Preview is what a report or a dashboard would say now, in one language.
type Preview struct {
	Lang string `json:"lang"`
	// Text has no markup. A chat shows the same in its own, and e-mail adds charts and files.
	Text string `json:"text"`
}

// Preview words a report or a dashboard in each language that some channels have. It sends nothing.
func (d *Deliveries) Preview(ctx context.Context, subject report.Subject, channels []string) (previews []Preview, err error) {
	to, err := d.chooseChannels(ctx, "channels", channels...)
	if err != nil {
		return nil, err
	}
	answers, err := d.askNow(ctx, subject)
	if err != nil {
		return nil, err
	}
	worded := map[string]bool{}
	for _, c := range to {
		if !worded[c.Lang] {
			worded[c.Lang], previews = true, append(previews, Preview{c.Lang, answers.Letter(c.language(), d.site(c)).Text()})
		}
	}
	return previews, nil
}
