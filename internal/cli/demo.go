package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"rollcall/internal/redisproc"
	"rollcall/service"
	"rollcall/service/message"
)

type demoCommand struct {
	Flags       dashboardFlags `embed:""`
	Users       int            `default:"200000" placeholder:"N" help:"How many users. Default: ${default}."`
	Days        int            `default:"120" placeholder:"N" help:"How many days, ending today. Default: ${default}."`
	AllowRemote bool           `help:"Listen on any address and answer at any name. Whoever reaches the demo is its admin."`
}

func (c *demoCommand) Run(ctx context.Context, a *app) (err error) {
	log := a.openLog(c.Flags.Log, slog.LevelWarn)
	sending, err := c.Flags.Sending.config()
	if err != nil {
		return err
	}
	listener, err := listen(cmp.Or(c.Flags.Listen, defaultAddress), !c.AllowRemote)
	if err != nil && c.Flags.Listen == "" {
		a.note(message.New("%s is taken, so the demo uses a free port.", defaultAddress))
		listener, err = listen("127.0.0.1:0", true)
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	sending.LocalURL = localURL(listener, nil)

	throwaway, err := redisproc.Throwaway(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, throwaway.Stop()) }()
	config := c.Flags.config(a.settings)
	config.Redis = throwaway.URL() // whatever --redis says: sample data must not reach a real store
	config.Source = ""             // and with no login, it must not show a real one

	return a.withStoreAt(ctx, config, func(svc *service.Service) error {
		// Nothing is kept, so a zone that is only a guess will do.
		zone, _, err := svc.Timezone(ctx)
		if err == nil {
			err = svc.SetTimezone(service.OnTimezoneFixed(ctx, func(string) {}), zone.String())
		}
		if err != nil {
			return err
		}
		if err := a.generate(ctx, svc, service.GenerateRequest{Users: c.Users, Days: c.Days, Seed: 1, Amounts: true}); err != nil {
			return err
		}
		p := newParts(svc, nil, sending)
		if err := saveDemoReports(ctx, svc, p.reports, a.language); err != nil {
			return err
		}
		if err := saveDemoAnnotations(ctx, p.acts, a.language); err != nil {
			return err
		}
		a.say(message.New("The demo has sample data in a store of its own, and keeps nothing. Stop it with Ctrl-C."))
		site := c.Flags.webConfig(p, log)
		site.Demo, site.AnyHost = true, c.AllowRemote
		return a.serve(ctx, listener, site, p.acts)
	})
}
