package conn

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/stall"
)

// stallHook holds each round trip, with its dials and retries, to the limit of its context's stall.Watch.
type stallHook struct{ addr string }

func (stallHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h stallHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return h.watch(ctx, []redis.Cmder{cmd}, func(ctx context.Context) error { return next(ctx, cmd) })
	}
}

func (h stallHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return h.watch(ctx, cmds, func(ctx context.Context) error { return next(ctx, cmds) })
	}
}

// watchedKey marks a round trip that is watched already, since go-redis passes the hooks again to greet a new connection.
type watchedKey struct{}

func (h stallHook) watch(ctx context.Context, cmds []redis.Cmder, send func(context.Context) error) error {
	watch := stall.In(ctx)
	if watch == nil || ctx.Value(watchedKey{}) != nil {
		return send(ctx)
	}
	if watch.Found() == nil {
		bounded, cancel := context.WithTimeout(context.WithValue(ctx, watchedKey{}, true), watch.Limit())
		defer cancel()
		err := send(bounded)
		if _, answered := errors.AsType[redis.Error](err); err == nil || answered || ended(bounded) == nil || ended(ctx) != nil {
			return err
		}
		watch.Report(fault.New(fault.Unavailable, "Redis at %s %w: it has not answered for %v", h.addr, stall.Err, watch.Limit()))
	}
	for _, cmd := range cmds {
		cmd.SetErr(watch.Found())
	}
	return watch.Found()
}
