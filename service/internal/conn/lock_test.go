package conn

import (
	"context"
	"errors"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
)

func testWithLock(t *testing.T, c *Conn) {
	ctx, cancel := context.WithCancel(t.Context())
	ran, err := c.WithLock(ctx, "lock", func(ctx context.Context) error {
		ran, err := c.WithLock(ctx, "lock", func(context.Context) error { return errors.New("entered twice") })
		if ran || err != nil {
			t.Errorf("second holder: %v, %v", ran, err)
		}
		cancel()
		return ctx.Err()
	})
	if !ran || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", ran, err)
	}
	if ran, err := c.WithLock(t.Context(), "lock", func(context.Context) error { return nil }); !ran || err != nil {
		t.Errorf("after release: %v, %v", ran, err)
	}
}

func TestLockIsRefreshedUntilLost(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	c := open(t, r.URL)
	c.lockTTL = 3 * time.Second
	_, err := c.WithLock(t.Context(), "lock", func(ctx context.Context) error {
		first := r.Client.PExpireTime(ctx, "lock").Val()
		redistest.Await(t, "a refresh", func() bool { return r.Client.PExpireTime(ctx, "lock").Val() > first })
		must(t, r.Client.Set(ctx, "lock", "another's", 0).Err())
		redistest.Await(t, "the cancellation", func() bool { return ctx.Err() != nil })
		return ctx.Err()
	})
	wantFault(t, err, fault.Unavailable, "lost the lock")
	if holder := r.Client.Get(t.Context(), "lock").Val(); holder != "another's" {
		t.Errorf("the lock now holds %q", holder)
	}
}

func TestLockIsLostWithRedis(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	c := open(t, r.URL)
	c.lockTTL = 2 * time.Second
	_, err := c.WithLock(t.Context(), "lock", func(ctx context.Context) error {
		r.Client.ShutdownNoSave(ctx)
		redistest.Await(t, "the cancellation", func() bool { return ctx.Err() != nil })
		return ctx.Err()
	})
	wantFault(t, err, fault.Unavailable, "lost the lock")
}
