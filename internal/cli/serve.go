package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"runtime/debug"
	"sync"

	"rollcall/internal/heap"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/paths"
	"rollcall/web"
)

// dashboardFlags is what serve and demo share.
type dashboardFlags struct {
	Listen    string       `env:"ROLLCALL_LISTEN" placeholder:"ADDR" help:"Where to listen; port 0 picks a free port. Default: 127.0.0.1:8080."`
	CacheSize byteSize     `env:"ROLLCALL_CACHE_SIZE" placeholder:"SIZE" help:"The most memory for cached bitmaps. Default: 1GB."`
	Sending   sendingFlags `embed:""`
	Log       logFlags     `embed:""`
}

func (f dashboardFlags) config(s settings) service.Config {
	config := s.config()
	config.CacheSize = int64(f.CacheSize)
	return config
}

// webConfig is the part of a server's configuration that these flags and the parts of a store give.
func (f dashboardFlags) webConfig(p parts, log *slog.Logger) web.Config {
	return web.Config{Service: p.service, Accounts: p.accounts, Reports: p.reports, Deliveries: p.deliveries, Intake: p.intake, BaseURL: url.URL(f.Sending.BaseURL), Log: log}
}

type serveCommand struct {
	Flags      dashboardFlags `embed:""`
	TrustProxy []network      `env:"ROLLCALL_TRUST_PROXY" placeholder:"ADDR" help:"Believe the X-Forwarded-For of proxies at these addresses or ranges, such as 10.0.0.0/8."`
	SignOn     signOnFlags    `embed:""`

	TLS         tlsFlags          `embed:""`
	FrameOrigin []web.FrameOrigin `env:"ROLLCALL_FRAME_ORIGIN" placeholder:"ORIGIN" help:"Let the pages of these sites, such as https://grafana.example.com, show share links in a frame."`
	Metric      []string          `env:"ROLLCALL_METRIC" sep:";" placeholder:"NAME=METRIC" help:"Give viewers the value of a metric in /metrics, such as 'dau=users(signin)' or a saved formula's name. Repeat it, or put ; between them."`
}

func (c *serveCommand) Run(ctx context.Context, a *app) error {
	log := a.openLog(c.Flags.Log, slog.LevelInfo)
	sending, err := c.Flags.Sending.config()
	if err != nil {
		return err
	}
	ways, err := c.SignOn.waysIn()
	if err != nil {
		return err
	}
	certificate, err := c.TLS.certificate(c.Flags.Sending.BaseURL)
	if err != nil {
		return err
	}
	chosen, err := web.ChooseMetrics(c.Metric)
	if err != nil {
		return fault.New(fault.InvalidInput, "%s: %s", message.Flag("metric"), message.Of(err))
	}
	listener, err := listen(cmp.Or(c.Flags.Listen, defaultAddress), false)
	if err != nil {
		return err
	}
	defer listener.Close()
	sending.LocalURL = localURL(listener, certificate)
	return a.withStoreAt(ctx, c.Flags.config(a.settings), func(svc *service.Service) error {
		var upkeep sync.WaitGroup
		defer upkeep.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		warn := func(job string, err error) {
			if err != nil && ctx.Err() == nil {
				log.Warn("upkeep failed", "job", job, "error", err)
			}
		}
		p := newParts(svc, account.New(svc), sending)
		config := c.Flags.webConfig(p, log)
		config.WaysIn = ways
		config.Certificate, config.FrameOrigins, config.Metrics = certificate, c.FrameOrigin, chosen
		for _, proxy := range c.TrustProxy {
			config.TrustedProxies = append(config.TrustedProxies, netip.Prefix(proxy))
		}
		warnings, _ := svc.Warnings(ctx) // a Redis that has gone again shows in every request
		for _, warning := range warnings {
			log.Warn(warning)
		}
		if old, _ := svc.Upgradable(ctx); old {
			a.note(message.New("the store has format 1, which works as it is. Format 2 keeps rarely visited pages in a tenth of the memory, " +
				"and answers questions about a year ten times as fast. To raise it, stop any older Rollcall and run: rollcall upgrade"))
		}
		upkeep.Go(func() { svc.Upkeep(ctx, warn) })
		if ways.Provider != nil {
			upkeep.Go(func() {
				if err := ways.Provider.Check(ctx); err != nil && ctx.Err() == nil {
					log.Warn("the identity provider cannot be used; each sign-on will try it again", "error", err)
				}
			})
		}
		return a.serve(ctx, listener, config, p.acts)
	})
}

// setupOffer is a line with the one-time link that creates the first admin, or "" if there is an admin. A failure
// to make the link is only noted, since tokens and other people can still use the server.
func (a *app) setupOffer(ctx context.Context, accounts *account.Accounts, root string) string {
	switch token, err := accounts.SetupToken(ctx); {
	case err != nil:
		a.note(message.New("the link that creates the first admin cannot be made: %s", err))
	case token != "":
		return a.language.Say(message.New("There is no admin yet. To create one, open %s", root+paths.Setup+"?token="+token)) + "\n"
	}
	return ""
}

// serve announces the URL, which scripts wait for, and then serves, runs the schedules, delivers and keeps the cache ready until ctx ends.
func (a *app) serve(ctx context.Context, listener net.Listener, config web.Config, acts *act.Acts) error {
	server := web.New(config)
	home := localURL(listener, config.Certificate)
	offer := "" // it holds a secret, so it stays out of the log
	if config.Accounts != nil && !config.WaysIn.NoPasswords {
		offer = a.setupOffer(ctx, config.Accounts, cmp.Or(config.BaseURL.String(), home))
	}
	if config.Demo && a.language != locale.English { // its pages open in the language of its data
		home += "/?" + locale.Param + "=" + a.language.Tag.String()
	}
	if _, err := fmt.Fprintf(a.stdout, "%s\n%s", a.language.Say(message.New("Rollcall is ready at %s", home)), offer); err != nil {
		return err
	}
	config.Log.Info("serving", "address", listener.Addr().String(), "version", version(debug.ReadBuildInfo()).String())
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { heap.Fit(ctx, int64(config.Service.CacheUse().Limit)) })
	warn := func(job string, err error) { config.Log.Warn("upkeep failed", "job", job, "error", err) }
	background.Go(func() { config.Reports.Upkeep(ctx, warn) })
	background.Go(func() { acts.Deliver(ctx, warn) })
	background.Go(func() { config.Service.KeepMerging(ctx, warn) })
	background.Go(func() { config.Intake.FollowFeeds(ctx, warn) })
	background.Go(func() {
		config.Service.Watch(ctx) // first, so that what the rounds read of the indexes is kept too
		config.Service.StayReady(ctx, config.Reports.HomeQuestions, warn)
	})
	return server.Serve(ctx, listener)
}
