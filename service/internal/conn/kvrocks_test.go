//go:build servers

package conn

import (
	"slices"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
)

func TestKvrocksIsRefusedADatabaseAndACluster(t *testing.T) {
	t.Parallel()
	wantRefused(t, redistest.Kvrocks(t).URL+"/3", fault.InvalidInput, "has no database 3")
	wantRefused(t, redistest.Kvrocks(t, "--cluster-enabled", "yes").URL, fault.InvalidInput, "only with a single Kvrocks")
}

// The replication offset counts what has reached the log, which is what a crash would leave.
func TestKvrocksCommitsNothingOfAScriptBeforeItsEnd(t *testing.T) {
	t.Parallel()
	c := open(t, redistest.Kvrocks(t).URL)
	call := &Call{Keys: []string{"k"}, Script: NewScript(`
local function logged() return string.match(redis.call('INFO', 'replication'), 'master_repl_offset:(%d+)') end
local before = logged()
redis.call('SET', KEYS[1], 'written')
return {before, logged()}`)}
	must(t, c.Run(t.Context(), call))
	if call.Reply[0] != call.Reply[1] {
		t.Errorf("the log went from %s to %s during the script", call.Reply[0], call.Reply[1])
	}
	if got := c.Get(t.Context(), "k").Val(); got != "written" {
		t.Errorf("the key has %q", got)
	}
}

func TestAScanOfKvrocksMissesNoKeyBesideDeletedOnes(t *testing.T) {
	t.Parallel()
	c := open(t, redistest.Kvrocks(t).URL)
	// Each batch is deleted with so many of the keys that follow it.
	for _, further := range []int{0, 1, scanAhead, scanAhead + 1} {
		left := slices.Sorted(slices.Values(fill(t, c, "k", 3*scanCount+500)))
		must(t, c.ScanKeys(t.Context(), "k*", func(keys []string) error {
			at, _ := slices.BinarySearch(left, slices.Max(keys)+"\x00")
			return c.Del(t.Context(), slices.Concat(keys, left[at:min(len(left), at+further)])...).Err()
		}))
		if missed := c.Keys(t.Context(), "k*").Val(); len(missed) > 0 {
			t.Errorf("with %d more deleted, the scan missed %q", further, missed)
		}
	}
}
