// Package delivery brings numbers to people: channels to chat groups, mailboxes and webhooks; subscriptions to
// reports, dashboards and audiences; alerts; and the outbox from which all of these are sent.
//
// Any number of processes may deliver for one store. A run's messages are written in the same step as the record that it
// has run, and one process at a time sends to a channel. A message is repeated only if it is not known to have arrived.
package delivery

import (
	"cmp"
	"context"
	"sync"
	"time"

	"rollcall/service"
	"rollcall/service/intake"
	"rollcall/service/internal/courier"
	"rollcall/service/internal/document"
	"rollcall/service/internal/follow"
	"rollcall/service/internal/jobs"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
	"rollcall/service/report"
)

// Config says how a process sends. All of it is optional.
type Config struct {
	// Mail is the server that takes e-mail.
	Mail MailServer
	// BaseURL begins the links in messages. Without it they begin with their channel's Site, or else with LocalURL.
	BaseURL, LocalURL string
	// Timeout is how long a receiver has for one message. The default is 20 seconds.
	Timeout time.Duration
}

// MailServer is an SMTP server. The zero MailServer is none.
type MailServer = courier.MailServer

// ParseMailServer reads a URL such as smtps://user:password@mail.example.com?from=rollcall@example.com.
func ParseMailServer(url string) (MailServer, error) { return courier.ParseMailServer(url) }

// Deliveries is the channels, subscriptions, alerts and outbox of one store. It is safe for concurrent use.
type Deliveries struct {
	service       *service.Service
	reports       *report.Reports
	intake        *intake.Intake
	config        Config
	home          document.Home
	prefix        string
	courier       *courier.Courier
	channels      document.Folder[storedChannel]
	subscriptions document.Folder[storedSubscription]
	alerts        document.Folder[storedAlert]
	senders       senders
}

const (
	maxChannels      = 200
	maxSubscriptions = 1_000
	maxAlerts        = 500
	maxTitleBytes    = 200
	usualTimeout     = 20 * time.Second
)

// New returns the deliveries of a service's store. From then on, reports counts their alerts and subscriptions among the
// dependents of a name, and renames in them too.
func New(svc *service.Service, reports *report.Reports, config Config) *Deliveries {
	home := svc.Home()
	prefix := home.Store.Prefix()
	config.Timeout = cmp.Or(config.Timeout, usualTimeout)
	d := &Deliveries{
		service: svc, reports: reports, intake: intake.New(svc), config: config, home: home, prefix: prefix, courier: courier.New(config.Mail, config.Timeout),
		channels: document.Folder[storedChannel]{Home: home, Key: keyspace.Channels.Key(prefix), What: message.Sense("documents", "channels"), Limit: maxChannels},
		subscriptions: document.Folder[storedSubscription]{
			Home: home, Key: keyspace.Subscriptions.Key(prefix), What: message.Sense("documents", "subscriptions"), Limit: maxSubscriptions,
		},
		alerts: document.Folder[storedAlert]{Home: home, Key: keyspace.Alerts.Key(prefix), What: message.Sense("documents", "alerts"), Limit: maxAlerts},
	}
	follow.Set(reports, follow.Follower{List: d.listForReports, Rename: d.rename})
	return d
}

// HasMail reports whether this process can send e-mail.
func (d *Deliveries) HasMail() bool { return !d.config.Mail.IsZero() }

func (d *Deliveries) now() time.Time { return d.home.Now().UTC().Truncate(time.Second) }

// The pauses between rounds of upkeep.
const (
	runInterval  = 15 * time.Second
	sendInterval = 2 * time.Second
	tidyInterval = 10 * time.Minute
)

// Upkeep calls RunDue, CheckDue, SendDue and Tidy, each at its own pace, until ctx ends and the messages under way have
// been sent. It calls report with each failure that is not a receiver's.
func (d *Deliveries) Upkeep(ctx context.Context, approve Approver, report func(job string, err error)) {
	var running sync.WaitGroup
	defer running.Wait()
	for _, runner := range []*jobs.Runner{
		jobs.Every(runInterval, "subscriptions", func(ctx context.Context) error { return d.RunDue(ctx, approve) }),
		jobs.Every(runInterval, "alerts", d.CheckDue),
		jobs.Every(sendInterval, "outbox", func(ctx context.Context) error { return d.startSenders(ctx, &running, report) }),
		jobs.Every(tidyInterval, "outbox", d.Tidy),
	} {
		running.Go(func() { runner.Loop(ctx, report) })
	}
}
