package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"

	"rollcall/internal/redisproc"
	"rollcall/service"
	"rollcall/web"
)

// dashboardFlags is what serve and demo share.
type dashboardFlags struct {
	Listen    string   `env:"ROLLCALL_LISTEN" placeholder:"ADDR" help:"A loopback address; port 0 picks a free port. Default: 127.0.0.1:8080."`
	CacheSize byteSize `env:"ROLLCALL_CACHE_SIZE" placeholder:"SIZE" help:"The most memory for cached bitmaps. Default: 1GB."`
}

func (f dashboardFlags) config(s settings) service.Config {
	config := s.config()
	config.CacheSize = int64(f.CacheSize)
	return config
}

type serveCommand struct {
	Flags dashboardFlags `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, a *app) error {
	listener, err := listen(cmp.Or(c.Flags.Listen, defaultAddress))
	if err != nil {
		return err
	}
	defer listener.Close()
	return a.withStore(ctx, c.Flags.config(a.settings), func(svc *service.Service) error {
		log := slog.New(slog.NewTextHandler(a.stderr, nil))
		var upkeep sync.WaitGroup
		defer upkeep.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		upkeep.Go(func() {
			svc.Upkeep(ctx, func(job string, err error) {
				if err != nil && ctx.Err() == nil {
					log.Warn("upkeep failed", "job", job, "error", err)
				}
			})
		})
		return a.serve(ctx, listener, web.Config{Service: svc, Log: log})
	})
}

type demoCommand struct {
	Flags dashboardFlags `embed:""`
	Users int            `default:"200000" placeholder:"N" help:"How many users. Default: ${default}."`
	Days  int            `default:"120" placeholder:"N" help:"How many days, ending today. Default: ${default}."`
}

func (c *demoCommand) Run(ctx context.Context, a *app) (err error) {
	listener, err := listen(cmp.Or(c.Flags.Listen, defaultAddress))
	if err != nil && c.Flags.Listen == "" {
		a.say("Note: " + defaultAddress + " is taken, so the demo uses a free port.")
		listener, err = listen("127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	defer listener.Close()

	throwaway, err := redisproc.Throwaway(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, throwaway.Stop()) }()
	config := c.Flags.config(a.settings)
	config.Redis = throwaway.URL() // whatever --redis says: sample data must not reach a real store

	return a.withStore(ctx, config, func(svc *service.Service) error {
		if err := a.generate(ctx, svc, service.GenerateRequest{Users: c.Users, Days: c.Days, Seed: 1}); err != nil {
			return err
		}
		a.say("The demo has sample data in a store of its own, and keeps nothing. Stop it with Ctrl-C.")
		log := slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
		return a.serve(ctx, listener, web.Config{Service: svc, Demo: true, Log: log})
	})
}

// serve announces the URL, which scripts wait for, and serves until ctx ends.
func (a *app) serve(ctx context.Context, listener net.Listener, config web.Config) error {
	server := web.New(config)
	if _, err := fmt.Fprintf(a.stdout, "Rollcall is ready at http://%s\n", listener.Addr()); err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}
