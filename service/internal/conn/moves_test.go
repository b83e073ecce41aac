package conn

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
)

// awaitRefusals waits until a node has sent an error more often than go-redis would have asked by itself.
func awaitRefusals(t *testing.T, node *redistest.Node, code string) {
	t.Helper()
	must(t, node.ConfigResetStat(t.Context()).Err())
	redistest.Await(t, "ten times "+code, func() bool { return node.Errors(t, code) >= 10 })
}

func TestMovingSlots(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Cluster(t)
	c := open(t, r.URL)
	// during runs work from the middle of a move, which goes on once work has been put off.
	during := func(t *testing.T, key, refusal string, work func() error) {
		from, done := r.MasterOf(t, key), make(chan error, 1)
		r.MoveSlot(t, key, func() {
			go func() { done <- work() }()
			awaitRefusals(t, from, refusal)
		})
		must(t, <-done)
	}

	t.Run("slots agree with Redis", func(t *testing.T) {
		for _, key := range []string{"", "123456789", "a{7}b{8}", "{}{7}", "{{7}}", "}7{", "北京\xff"} {
			if got, want := slotOf(key), r.Client.ClusterKeySlot(ctx, key).Val(); got != int(want) {
				t.Errorf("%q is in slot %d, want %d", key, got, want)
			}
		}
	})
	t.Run("a command waits", func(t *testing.T) {
		keys := fill(t, c, "{a}", 2)
		during(t, keys[0], "TRYAGAIN", func() error { return c.MGet(ctx, keys...).Err() })
	})
	t.Run("a script waits, and its neighbour runs once", func(t *testing.T) {
		split, other := counting(""), counting("elsewhere")
		split.Keys = fill(t, c, "{b}", 2)
		during(t, "{b}", "TRYAGAIN", func() error { return c.Run(ctx, other, split) })
		wantCount(t, split, 2)
		wantCount(t, other, 1)
	})
	t.Run("a pipeline keeps its order", func(t *testing.T) {
		keys := fill(t, c, "{c}", 2)
		during(t, "{c}", "ASK", func() error {
			return c.Pipe(ctx, func(p redis.Pipeliner) {
				for _, key := range append(keys, keys...) {
					p.Get(ctx, key)
				}
			})
		})
	})
	t.Run("a scan misses no key", func(t *testing.T) {
		for _, midway := range []bool{true, false} {
			testScanDuringMove(t, r, midway)
		}
	})
}

// lateScan holds back a node's SCAN.
type lateScan struct {
	orderHook
	wait func()
}

func (l lateScan) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() == "scan" {
			l.wait()
		}
		return next(ctx, cmd)
	}
}

// testScanDuringMove moves keys to a master that has been scanned, from one that has not.
func testScanDuringMove(t *testing.T, r *redistest.Redis, midway bool) {
	ctx, c := t.Context(), open(t, r.URL)
	keys := fill(t, c, "scan:{d}", 10)
	fill(t, c, "scan:everywhere", 30)
	moved, batches, done := make(chan struct{}), make(chan []string, 100), make(chan error, 1)
	from, err := c.UniversalClient.(*redis.ClusterClient).MasterForKey(ctx, keys[0])
	must(t, err)
	from.AddHook(lateScan{wait: func() { <-moved }})
	go func() {
		done <- c.ScanKeys(ctx, "scan:*", func(keys []string) error {
			batches <- keys
			return nil
		})
	}()
	redistest.Await(t, "the other masters' keys", func() bool { return len(batches) == 2 })
	finish := sync.OnceFunc(func() {
		close(moved)
		must(t, <-done)
		close(batches)
	})
	r.MoveSlot(t, keys[0], func() {
		if midway {
			finish()
		}
	})
	finish()
	found := map[string]bool{}
	for batch := range batches {
		for _, key := range batch {
			if strings.Contains(key, "{d}") {
				found[key] = true
			}
		}
	}
	if len(found) != len(keys) {
		t.Errorf("found %d keys of %d", len(found), len(keys))
	}
}
