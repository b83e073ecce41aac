package conn

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bsm/redislock"
	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
)

const (
	releaseTimeout = 2 * time.Second
	lockPoll       = 100 * time.Millisecond
)

// evenIfFull runs the scripts of redislock on a Redis that is out of memory too, since
// work under a lock may be what makes room. See EvenIfFull.
type evenIfFull struct{ redis.Scripter }

// EvalSha asks for the script's text.
func (evenIfFull) EvalSha(context.Context, string, []string, ...any) *redis.Cmd {
	return redis.NewCmdResult(nil, redis.ErrNoScript)
}

// Eval begins with a write that changes nothing: NX leaves a lock's TTL alone. Kvrocks refuses NX, and needs no such write.
func (e evenIfFull) Eval(ctx context.Context, lua string, keys []string, args ...any) *redis.Cmd {
	return e.Scripter.Eval(ctx, "redis.pcall('EXPIRE', KEYS[1], 60, 'NX')\n"+lua, keys, args...)
}

// WithLock runs work while it holds the lock at key, or reports that it did not
// run because someone else holds it. If the lock is lost, work's context is
// cancelled, and an error from work is replaced by one that says so.
func (c *Conn) WithLock(ctx context.Context, key string, work func(context.Context) error) (ran bool, err error) {
	asked := time.Now()
	lock, err := redislock.Obtain(ctx, evenIfFull{c}, key, c.lockTTL, nil)
	if errors.Is(err, redislock.ErrNotObtained) {
		return false, nil
	}
	if err != nil {
		return false, c.explainIn(ctx, err)
	}

	lost := fault.New(fault.Unavailable, "lost the lock %q in Redis at %s before the work was done: try again", key, c.addr)
	held, cancel := context.WithCancelCause(ctx)
	var keeper sync.WaitGroup
	keeper.Go(func() {
		c.keep(held, lock, asked)
		cancel(lost)
	})
	defer func() {
		cancel(nil)
		keeper.Wait()
		releasing, done := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
		defer done()
		_ = lock.Release(releasing) // at worst it expires
	}()

	err = work(held)
	if err != nil && errors.Is(context.Cause(held), lost) {
		return true, lost
	}
	return true, err
}

// AwaitLock is WithLock that waits for its turn.
func (c *Conn) AwaitLock(ctx context.Context, key string, work func(context.Context) error) error {
	for {
		if ran, err := c.WithLock(ctx, key, work); ran || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return c.explainIn(ctx, ctx.Err())
		case <-time.After(lockPoll):
		}
	}
}

// keep refreshes the lock until ctx ends or the lock can no longer be relied on.
// Its life is counted from when it was asked for, which errs on the safe side.
func (c *Conn) keep(ctx context.Context, lock *redislock.Lock, asked time.Time) {
	retry := &redislock.Options{RetryStrategy: redislock.LinearBackoff(c.lockTTL / 30)}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(c.lockTTL / 3):
		}
		alive, cancel := context.WithDeadline(ctx, asked.Add(c.lockTTL))
		asked = time.Now()
		err := lock.Refresh(alive, c.lockTTL, retry)
		cancel()
		if err != nil {
			return
		}
	}
}
