package source

import (
	"context"

	"rollcall/service/internal/conn"
)

// Whole is the source as a Redis with every key in it, for an audit. Its replies are too small to need pacing.
func (s *Source) Whole() Redis { return whole{s} }

type whole struct{ source *Source }

func (w whole) ScanKeys(ctx context.Context, match string, each func(keys []string) error) error {
	return w.source.use(ctx, func(redis Redis) error { return redis.ScanKeys(ctx, match, each) })
}

func (w whole) Ask(ctx context.Context, fill func(conn.Reads)) error {
	return w.source.use(ctx, func(redis Redis) error { return redis.Ask(ctx, fill) })
}

func (w whole) Weigh(ctx context.Context, keys []string) (weights []conn.Weight, err error) {
	err = w.source.use(ctx, func(redis Redis) (err error) {
		weights, err = redis.Weigh(ctx, keys)
		return err
	})
	return weights, err
}

func (w whole) Servers(ctx context.Context) (servers []conn.Server, err error) {
	err = w.source.use(ctx, func(redis Redis) (err error) {
		servers, err = redis.Servers(ctx)
		return err
	})
	return servers, err
}
