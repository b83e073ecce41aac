package conn

import (
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
)

func fill(t *testing.T, c *Conn, prefix string, n int) (keys []string) {
	t.Helper()
	must(t, c.Pipe(t.Context(), func(p redis.Pipeliner) {
		for i := range n {
			keys = append(keys, prefix+strconv.Itoa(i))
			p.Set(t.Context(), keys[i], "1", 0)
		}
	}))
	return keys
}

func wantScan(t *testing.T, c *Conn, match string, want []string) {
	t.Helper()
	var (
		got    []string
		inside atomic.Bool
	)
	must(t, c.ScanKeys(t.Context(), match, func(keys []string) error {
		if inside.Swap(true) {
			return errors.New("called concurrently")
		}
		defer inside.Store(false)
		got = append(got, keys...)
		return c.Ping(t.Context()).Err() // gives another master's batch time to arrive
	}))
	slices.Sort(got)
	if got = slices.Compact(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %d keys, want %d", match, len(got), len(want))
	}
}

func TestAScanOutlastsARestart(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t, "--appendonly", "yes", "--appendfsync", "no")
	c, server := open(t, r.URL), r.Masters()[0]
	keys, found := fill(t, c, "k", 3*scanCount), map[string]bool{}
	must(t, c.ScanKeys(t.Context(), "*", func(batch []string) error {
		if len(found) == 0 {
			server.Kill()
			server.Restart(t)
		}
		for _, key := range batch {
			found[key] = true
		}
		return nil
	}))
	if len(found) != len(keys) {
		t.Errorf("found %d keys of %d", len(found), len(keys))
	}
}

func testScanKeys(t *testing.T, c *Conn) {
	wantScan(t, c, "many:*", fill(t, c, "many:", 5*scanCount))

	stop, calls := errors.New("stop"), 0
	err := c.ScanKeys(t.Context(), "many:*", func([]string) error {
		calls++
		return stop
	})
	if !errors.Is(err, stop) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}

	prefixes := []string{"g:a:", "g:*:", "g:?:", "g:[a]:", `g:\a:`, "g:[^b]:", "g:页[:"}
	for _, prefix := range prefixes {
		fill(t, c, prefix, 1)
	}
	for _, prefix := range prefixes {
		wantScan(t, c, GlobEscape(prefix)+"*", []string{prefix + "0"})
	}
}
