//go:build unix

package conn

import (
	"context"
	"errors"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/stall"
)

func TestAWatchFindsAStallOnce(t *testing.T) {
	t.Parallel()
	redistest.EachShape(t, func(t *testing.T, shape redistest.Shape) {
		r := redistest.StartTLS(t, shape)
		// With no timeout of its own, only the watch can end a wait.
		c, master := open(t, r.URL+"&read_timeout=-1"), r.MasterOf(t, "k")
		read := func(ctx context.Context) error { return c.Pipe(ctx, func(p redis.Pipeliner) { p.Get(ctx, "k") }) }
		must(t, read(t.Context()))
		master.Signal(t, syscall.SIGSTOP)

		var detached context.Context
		for _, waitsFor := range []string{"a reply", "a handshake"} {
			ctx, watch := stall.Begin(t.Context(), 50*time.Millisecond)
			if err := read(ctx); err == nil || !errors.Is(watch.Found(), stall.Err) || ctx.Err() == nil {
				t.Errorf("waiting for %s gave %v, and the watch found %v", waitsFor, err, watch.Found())
			}
			detached = context.WithoutCancel(ctx)
		}
		master.Signal(t, syscall.SIGCONT)
		if err := read(detached); !errors.Is(err, stall.Err) {
			t.Errorf("the rest of a stalled request got %v", err)
		}
		must(t, read(t.Context()))
	})
}
