package cli

import (
	"context"
	"net/url"

	"github.com/alecthomas/kong"

	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

type alertCommands struct {
	Add      addAlertCommand     `cmd:"" blames-flags:"" help:"Have serve watch a metric, Redis or a feed, and tell some channels." example:"alert add DAU --metric 'users(signin)' --below 1000 --channel ops\nalert add Revenue --metric 'sum(order, revenue)' --drop 20% --channel ops\nalert add Memory --watch memory --channel ops\nalert add Orders --feed orders --above 15 --channel ops"`
	List     listAlertsCommand   `cmd:"" help:"List the alerts, each as it was last judged." example:"alert list"`
	Edit     editAlertCommand    `cmd:"" blames-flags:"" help:"Change an alert. What is not given stays as it is." example:"alert edit DAU --below 800"`
	Check    checkAlertCommand   `cmd:"" help:"Judge the last finished period now, and send a message if the status has changed." example:"alert check DAU"`
	Mute     muteAlertCommand    `cmd:"" blames-flags:"" help:"Have an alert send nothing for a while." example:"alert mute DAU --for 12h"`
	Unmute   unmuteAlertCommand  `cmd:"" help:"End the mute of an alert, and send any news that it has held back." example:"alert unmute DAU"`
	History  alertHistoryCommand `cmd:"" help:"List the changes of an alert's status, newest first." example:"alert history DAU"`
	Backtest backtestCommand     `cmd:"" blames-flags:"" help:"Show when a rule would have fired in the last 90 days. It saves and sends nothing." example:"alert backtest --metric 'users(signin)' --drop 20%\nalert backtest DAU --below 800"`
	Remove   removeAlertCommand  `cmd:"" help:"Remove an alert with its history." example:"alert remove DAU"`
}

// conditionFlags says when an alert on a metric fires.
type conditionFlags struct {
	Metric *string             `placeholder:"METRIC" help:"The number to watch, such as 'users(signin)'."`
	Where  *string             `placeholder:"QUERY" help:"Count only the users who match this query."`
	Unit   *period.Unit        `enum:"day,hour" placeholder:"day|hour" help:"The period that is judged. A new one judges days."`
	Below  *delivery.Threshold `placeholder:"N" help:"Fire when the number is below this."`
	Above  *delivery.Threshold `placeholder:"N" help:"Fire when the number is above this."`
	Drop   *delivery.Threshold `placeholder:"FRACTION" help:"Fire when it is down by this much on the week, such as 0.2."`
	Rise   *delivery.Threshold `placeholder:"FRACTION" help:"Fire when it is up by this much on the week."`
	NoData *bool               `help:"Treat a period in which nothing was recorded as no data, not as 0."`
}

// apply changes a rule. A threshold takes the place of the one that it had, and a metric that of a watch on Redis or a feed.
func (f conditionFlags) apply(rule *delivery.Rule) {
	if f.Metric != nil && (rule.Redis != "" || rule.Feed != "") {
		rule.Redis, rule.Feed, rule.Above = "", "", ""
	}
	if f.Below != nil || f.Above != nil || f.Drop != nil || f.Rise != nil {
		rule.Below, rule.Above, rule.Drop, rule.Rise = "", "", "", ""
	}
	change(&rule.Metric, f.Metric)
	change(&rule.Where, f.Where)
	change(&rule.Unit, f.Unit)
	change(&rule.Below, f.Below)
	change(&rule.Above, f.Above)
	change(&rule.Drop, f.Drop)
	change(&rule.Rise, f.Rise)
	change(&rule.NoData, f.NoData)
}

type ruleFlags struct {
	Condition conditionFlags       `embed:""`
	Watch     *delivery.RedisWatch `enum:"memory,evictions,findings,archive,source-memory,source-evictions" placeholder:"WHAT" help:"Watch Redis in place of a metric: memory, evictions, findings, archive, source-memory or source-evictions."`
	Feed      *string              `placeholder:"NAME" help:"Watch a feed in place of a metric. It fires when the feed fails, is not read, or lags by more minutes than --above (default: 10)."`
	Wait      *int                 `placeholder:"MINUTES" help:"How long after its end a period's data is waited for."`
	Channels  []string             `name:"channel" sep:"none" placeholder:"NAME" help:"A channel's name or id. Repeat it for more."`
}

func (f ruleFlags) apply(ctx context.Context, p parts, rule *delivery.Rule) (err error) {
	if f.Watch != nil && *f.Watch != rule.Redis || f.Feed != nil && rule.Feed == "" {
		*rule = delivery.Rule{Title: rule.Title, Channels: rule.Channels}
	}
	f.Condition.apply(rule)
	change(&rule.Redis, f.Watch)
	change(&rule.Feed, f.Feed)
	if f.Wait != nil {
		rule.Wait = f.Wait
	}
	if f.Channels != nil {
		rule.Channels, err = p.findChannels(ctx, f.Channels)
	}
	return err
}

func pointAtRule(rule delivery.Rule, err error) error {
	return pointAt(url.Values{"metric": {rule.Metric}, "where": {rule.Where}}, err)
}

type addAlertCommand struct {
	Title string    `arg:"" help:"What its messages will call it."`
	Rule  ruleFlags `embed:""`
}

func (c *addAlertCommand) Run(ctx context.Context, a *app) error {
	if c.Rule.Channels == nil {
		return fault.New(fault.InvalidInput, "an alert needs --channel")
	}
	return a.withParts(ctx, func(p parts) error {
		rule := delivery.Rule{Title: c.Title}
		if err := c.Rule.apply(ctx, p, &rule); err != nil {
			return err
		}
		added, err := p.acts.CreateAlert(ctx, account.CommandLine, rule)
		if err != nil {
			return pointAtRule(rule, err)
		}
		return a.printAlert(ctx, p, added)
	})
}

type listAlertsCommand struct{}

func (listAlertsCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		alerts, err := p.deliveries.Alerts(ctx)
		if err != nil {
			return err
		}
		legend, err := p.legend(ctx)
		if err != nil {
			return err
		}
		return a.print(alertList{alerts, legend}, nil)
	})
}

type alertArg struct {
	Alert string `arg:"" help:"The alert's title or id."`
}

// withAlert is withSendingParts for a command about one alert.
func (c alertArg) withAlert(ctx context.Context, a *app, flags sendingFlags, use func(parts, delivery.Alert) error) error {
	return a.withSendingParts(ctx, flags, func(p parts) error {
		alert, err := p.findAlert(ctx, c.Alert)
		if err != nil {
			return err
		}
		return use(p, alert)
	})
}

type editAlertCommand struct {
	alertArg
	Title *string   `placeholder:"TITLE" help:"Its new title."`
	Rule  ruleFlags `embed:""`
}

func (c *editAlertCommand) Run(ctx context.Context, a *app, line *kong.Context) error {
	if err := checkChanges(line); err != nil {
		return err
	}
	return c.withAlert(ctx, a, sendingFlags{}, func(p parts, old delivery.Alert) error {
		change(&old.Title, c.Title)
		if err := c.Rule.apply(ctx, p, &old.Rule); err != nil {
			return err
		}
		updated, err := p.acts.UpdateAlert(ctx, account.CommandLine, old.ID, old.Version, old.Rule)
		if err != nil {
			return pointAtRule(old.Rule, err)
		}
		return a.printAlert(ctx, p, updated)
	})
}

type removeAlertCommand struct{ alertArg }

func (c *removeAlertCommand) Run(ctx context.Context, a *app) error {
	return c.withAlert(ctx, a, sendingFlags{}, func(p parts, alert delivery.Alert) error {
		if _, err := p.acts.DeleteAlert(ctx, account.CommandLine, alert.ID); err != nil {
			return err
		}
		a.say(message.New("Removed the alert %q.", alert.Title))
		return nil
	})
}

type alertList struct {
	Alerts []delivery.Alert `json:"alerts"`
	legend legend
}

func (l alertList) Table() table.Table {
	t := table.Headed("id", "title", "status", "period", "value", "channels", "muted until", "condition", "failure")
	for _, alert := range l.Alerts {
		status := alert.Status.Words()
		if alert.Checked.IsZero() {
			status = message.Sense("alert", "Not checked yet")
		}
		t.Add(table.Text(alert.ID), table.Text(alert.Title), table.Words(status), table.Text(alert.Period), alert.Value.Cell(),
			l.legend.channels(alert.Channels...), l.legend.time(alert.MutedUntil), table.Words(alert.Condition()), table.Words(alert.MessageOf(alert.Failure)))
	}
	return t
}

type savedAlert struct {
	delivery.Alert
	legend legend
}

func (s savedAlert) Table() table.Table {
	return alertList{[]delivery.Alert{s.Alert}, s.legend}.Table()
}

func (a *app) printAlert(ctx context.Context, p parts, alert delivery.Alert) error {
	legend, err := p.legend(ctx)
	if err != nil {
		return err
	}
	return a.print(savedAlert{alert, legend}, nil)
}
