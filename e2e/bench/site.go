package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc"
	"rollcall/service"
	"rollcall/service/period"
)

// population is the ids below Users, over some days.
type population struct {
	Users int
	Days  period.Range
}

// past lies in the past, so that no number is partial.
func past(s size) population {
	first := period.Date(2024, time.January, 1)
	return population{s.Users, period.Range{From: first, To: first + period.Day(s.Days-1)}}
}

// recent ends yesterday, for questions that look back from today, and for a server that gets ready by reading recent days.
func recent(s size) population {
	today := period.DayOf(time.Now().UTC())
	return population{s.Users, period.Range{From: today - period.Day(s.Days), To: today - 1}}
}

func (p population) scope() service.Scope {
	return service.Scope{From: p.Days.From.String(), To: p.Days.To.String()}
}

func (p population) lastDay() service.Scope { return service.Scope{To: p.Days.To.String()} }

// clock is how far a clock runs ahead of the real one.
type clock time.Duration

func (c clock) now() time.Time { return time.Now().Add(time.Duration(c)) }

// plainClient tells the recipes' connections from Rollcall's.
const plainClient = "recipe"

// site is a Redis server and the population in it.
type site struct {
	population
	server *redisproc.Server
	plain  *redis.Client
	duckDB duckDB
	// clock is that of every service and trial on this server.
	clock clock
	// beforeUpkeep and afterUpkeep are used_memory around the first upkeep, where a dataset weighs that.
	beforeUpkeep, afterUpkeep int64
	// baselines and trials have a result for each run so far, shared by the rows that ask for it.
	baselines map[baselineKey]answer
	trials    map[trialKey]outcome
}

func (b *bench) start(ctx context.Context, p population) (*site, error) {
	// Latency tracking allocates 24 KB at the first use of each command, which would count as data.
	return b.startAs(ctx, p, redisproc.Options{Program: b.program, TCP: b.tcp, Args: []string{"--latency-tracking", "no"}})
}

func (b *bench) startAs(ctx context.Context, p population, opt redisproc.Options) (*site, error) {
	server, err := redisproc.Start(ctx, opt)
	if err != nil {
		return nil, err
	}
	address, err := redis.ParseURL(server.URL())
	if err != nil {
		return nil, errors.Join(err, server.Stop())
	}
	address.ReadTimeout, address.WriteTimeout, address.ContextTimeoutEnabled = -1, -1, true // a recipe may block Redis for minutes
	address.ClientName = plainClient
	return &site{
		population: p, server: server, plain: redis.NewClient(address), duckDB: duckDB{program: b.duckDB},
		baselines: map[baselineKey]answer{}, trials: map[trialKey]outcome{},
	}, nil
}

func (s *site) stop() {
	_ = s.plain.Close()
	_ = s.server.Stop() // only its temporary directory can be left
	_ = os.RemoveAll(s.duckDB.dir)
}

// scratch lends an empty server.
func (b *bench) scratch(ctx context.Context, use func(*site) error) error {
	s, err := b.start(ctx, past(b.size))
	if err != nil {
		return err
	}
	defer s.stop()
	return use(s)
}

func (s *site) withService(ctx context.Context, config service.Config, use func(*service.Service) error) error {
	config.Redis, config.Timezone = s.server.URL(), "UTC"
	if config.Now == nil {
		config.Now = s.clock.now
	}
	svc, err := service.Open(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(use(svc), svc.Close())
}

// load commits one batch.
func (s *site) load(ctx context.Context, gather func(*service.Batch) error) error {
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		batch, err := svc.NewBatch(ctx)
		if err != nil {
			return err
		}
		if err := gather(batch); err != nil {
			return err
		}
		return batch.Commit(ctx, nil)
	})
}

// tidy leaves a store as serve would, some hours after the last write. prefix is "" for the usual store.
func (s *site) tidy(ctx context.Context, prefix string) error {
	later := s.clock + clock(2*time.Hour)
	return s.withService(ctx, service.Config{Prefix: prefix, Now: later.now}, func(svc *service.Service) error { return svc.Tidy(ctx) })
}

// drop removes a dataset that was added to this server.
func (s *site) drop(ctx context.Context, data *dataset) error {
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		for _, name := range data.stored {
			if err := svc.Delete(ctx, name); err != nil {
				return err
			}
		}
		return s.deleteKeys(ctx, data.name+":*")
	})
}

func (s *site) deleteKeys(ctx context.Context, pattern string) error {
	keys, err := s.plain.Keys(ctx, pattern).Result()
	if err != nil || len(keys) == 0 {
		return err
	}
	return s.plain.Del(ctx, keys...).Err()
}

// tool aims one of Redis's own programs at a site. It prefers the one beside the chosen server.
func (b *bench) tool(ctx context.Context, s *site, name string, args ...string) *exec.Cmd {
	if server, err := exec.LookPath(b.program); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(server), name)); err == nil {
			name = beside
		}
	}
	address := []string{"-s", s.plain.Options().Addr}
	if b.tcp {
		address = []string{"-u", s.server.URL()}
	}
	return exec.CommandContext(ctx, name, append(address, args...)...)
}
