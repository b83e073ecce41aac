package cli

import (
	"context"
	"strconv"

	"github.com/alecthomas/kong"

	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
	"rollcall/service/table"
)

type subscriptionCommands struct {
	Add    addSubscriptionCommand    `cmd:"" blames-flags:"" help:"Have serve send a report, a dashboard or the ids of an audience on a schedule." example:"subscription add --dashboard Morning --channel ops --at 09:00\nsubscription add --audience 'vip and not signin[last 7d]' --channel crm --every week --on 1 --at 06:00"`
	List   listSubscriptionsCommand  `cmd:"" help:"List the subscriptions, with their last and next runs." example:"subscription list"`
	Edit   editSubscriptionCommand   `cmd:"" blames-flags:"" help:"Change a subscription. What is not given stays as it is." example:"subscription edit Morning --at 08:30 --channel ops --channel leads"`
	Pause  pauseSubscriptionCommand  `cmd:"" help:"Keep a subscription from running. What it misses is not made up." example:"subscription pause Morning"`
	Resume resumeSubscriptionCommand `cmd:"" help:"Let a paused subscription run again." example:"subscription resume Morning"`
	Remove removeSubscriptionCommand `cmd:"" help:"Remove a subscription." example:"subscription remove Morning"`
}

type planFlags struct {
	Subject  subjectFlags `embed:""`
	Channels []string     `name:"channel" sep:"none" placeholder:"NAME" help:"A channel's name or id. Repeat it for more."`
	Every    *string      `enum:"day,week,month" placeholder:"day|week|month" help:"How often it runs. A new one runs every day."`
	At       *string      `placeholder:"TIME" help:"The time of day in the store's zone, such as 09:00."`
	On       *int         `placeholder:"N" help:"The day of the week, from 1 for Monday, or of the month."`
}

func (f planFlags) apply(ctx context.Context, p parts, plan *delivery.Plan) (err error) {
	if err := f.Subject.apply(ctx, p, plan); err != nil {
		return err
	}
	if f.Every != nil && period.Unit(*f.Every) != plan.Schedule.Every {
		plan.Schedule.Every, plan.Schedule.On = period.Unit(*f.Every), 0
	}
	if f.On != nil && plan.Schedule.Every == period.Daily {
		return fault.New(fault.InvalidInput, "--on needs --every week or --every month")
	}
	change(&plan.Schedule.At, f.At)
	change(&plan.Schedule.On, f.On)
	if f.Channels != nil {
		plan.Channels, err = p.findChannels(ctx, f.Channels)
	}
	return err
}

type addSubscriptionCommand struct {
	Plan planFlags `embed:""`
}

func (c *addSubscriptionCommand) Run(ctx context.Context, a *app) error {
	if c.Plan.Channels == nil || c.Plan.At == nil {
		return fault.New(fault.InvalidInput, "a subscription needs --channel and --at")
	}
	return a.withParts(ctx, func(p parts) error {
		plan := delivery.Plan{Schedule: report.Schedule{Every: period.Daily}}
		if err := c.Plan.apply(ctx, p, &plan); err != nil {
			return err
		}
		added, err := p.acts.Subscribe(ctx, account.CommandLine, plan)
		if err != nil {
			return pointAtAudience(plan.Audience, err)
		}
		return a.printSubscription(ctx, p, added)
	})
}

type listSubscriptionsCommand struct{}

func (listSubscriptionsCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		subscriptions, err := p.deliveries.Subscriptions(ctx)
		if err != nil {
			return err
		}
		legend, err := p.legend(ctx)
		if err != nil {
			return err
		}
		return a.print(subscriptionList{subscriptions, legend}, nil)
	})
}

type subscriptionArg struct {
	Subscription string `arg:"" help:"The subscription's id, or the title of what it sends."`
}

// update saves a change to the subscription's plan, and prints the outcome.
func (s subscriptionArg) update(ctx context.Context, a *app, edit func(parts, *delivery.Plan) error) error {
	return a.withParts(ctx, func(p parts) error {
		old, err := p.findSubscription(ctx, s.Subscription)
		if err != nil {
			return err
		}
		if err := edit(p, &old.Plan); err != nil {
			return err
		}
		updated, err := p.acts.UpdateSubscription(ctx, account.CommandLine, old.ID, old.Version, old.Plan)
		if err != nil {
			return pointAtAudience(old.Audience, err)
		}
		return a.printSubscription(ctx, p, updated)
	})
}

func (s subscriptionArg) setPaused(ctx context.Context, a *app, paused bool) error {
	return s.update(ctx, a, func(_ parts, plan *delivery.Plan) error {
		plan.Paused = paused
		return nil
	})
}

type editSubscriptionCommand struct {
	subscriptionArg
	Plan planFlags `embed:""`
}

func (c *editSubscriptionCommand) Run(ctx context.Context, a *app, line *kong.Context) error {
	if err := checkChanges(line); err != nil {
		return err
	}
	return c.update(ctx, a, func(p parts, plan *delivery.Plan) error { return c.Plan.apply(ctx, p, plan) })
}

type pauseSubscriptionCommand struct{ subscriptionArg }

func (c *pauseSubscriptionCommand) Run(ctx context.Context, a *app) error {
	return c.setPaused(ctx, a, true)
}

type resumeSubscriptionCommand struct{ subscriptionArg }

func (c *resumeSubscriptionCommand) Run(ctx context.Context, a *app) error {
	return c.setPaused(ctx, a, false)
}

type removeSubscriptionCommand struct{ subscriptionArg }

func (c *removeSubscriptionCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		s, err := p.findSubscription(ctx, c.Subscription)
		if err != nil {
			return err
		}
		if _, err := p.acts.Unsubscribe(ctx, account.CommandLine, s.ID); err != nil {
			return err
		}
		a.say(message.New("Removed the subscription to %q.", s.Title))
		return nil
	})
}

type subscriptionList struct {
	Subscriptions []delivery.Subscription `json:"subscriptions"`
	legend        legend
}

func (l subscriptionList) Table() table.Table {
	t := table.Headed("id", "sends", "title", "channels", "every", "on day", "at", "last run", "next run", "failure")
	for _, s := range l.Subscriptions {
		sends, day, next := message.Sense("what is sent", "ids"), "", l.legend.time(s.Next)
		if s.Audience == nil {
			sends = s.Subject().Kind.Noun()
		}
		if s.Schedule.On > 0 {
			day = strconv.Itoa(s.Schedule.On)
		}
		if s.Paused {
			next = table.Words(message.Sense("next run", "paused"))
		}
		t.Add(table.Text(s.ID), table.Words(sends), table.Text(s.Title), l.legend.channels(s.Channels...), table.Words(s.Schedule.Every.Noun()),
			table.Text(day), table.Text(s.Schedule.At), l.legend.time(s.Last), next, table.Words(s.MessageOf(s.Failure)))
	}
	return t
}

type savedSubscription struct {
	delivery.Subscription
	legend legend
}

func (s savedSubscription) Table() table.Table {
	return subscriptionList{[]delivery.Subscription{s.Subscription}, s.legend}.Table()
}

func (a *app) printSubscription(ctx context.Context, p parts, s delivery.Subscription) error {
	legend, err := p.legend(ctx)
	if err != nil {
		return err
	}
	return a.print(savedSubscription{s, legend}, nil)
}
