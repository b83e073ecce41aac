//go:build servers

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func tiny(users int, only string) options {
	return options{size: size{Users: users, Days: 4}, runs: 1, only: only, program: os.Getenv("ROLLCALL_TEST_REDIS_SERVER")}
}

// Two kinds of row are left to make bench. Those against DuckDB and Kvrocks would need those programs.
// Those of the scattered store run the same code as the small store's, in seventeen more processes.
func TestMeasurementsAgreeAtATinySize(t *testing.T) {
	const leftOut = "pages-scattered"
	var names []string
	for _, m := range measurements {
		if m.name != leftOut {
			names = append(names, m.name)
		}
	}
	var out strings.Builder
	if err := run(t.Context(), tiny(20_003, "^("+strings.Join(names, "|")+")$"), &out); err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		if table != kvrocksTable && !strings.Contains(out.String(), "### "+table.title+"\n\n| "+table.columns[0]) {
			t.Errorf("no table %q in:\n%s", table.title, &out)
		}
	}
	for name := range goals {
		unmeasured := name == leftOut || strings.HasPrefix(name, duckDBPrefix) || strings.HasSuffix(name, "/peak") && peakMemory() == 0
		if !unmeasured && !strings.Contains(out.String(), "| `"+name+"` |\n") {
			t.Errorf("no row has the goal %s", name)
		}
	}
	if !strings.Contains(out.String(), "The rows against DuckDB are left out") {
		t.Errorf("nothing says that DuckDB is missing in:\n%s", &out)
	}
}

func TestSegmentsAddUp(t *testing.T) {
	if err := run(t.Context(), tiny(1_000_003, "^retention-"), io.Discard); err != nil {
		t.Fatal(err)
	}
}

func TestOneWrongNumberFailsOnlyItsRows(t *testing.T) {
	right := cellByCell.run
	t.Cleanup(func() { cellByCell.run = right })
	cellByCell.run = func(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
		cells, err := right(ctx, plain, p)
		cells[1]++
		return cells, err
	}
	var out strings.Builder
	err := run(t.Context(), tiny(20_003, "^(retention|retention-live|trend)$"), &out)
	for _, want := range []string{"retention: cold: number 2 is", "retention-live: number 2 is"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if strings.Contains(out.String(), "retention") || !strings.Contains(out.String(), "daily trend") {
		t.Errorf("want only the trend in:\n%s", &out)
	}
}

func TestOnlyAMedianBeyondItsFloorFails(t *testing.T) {
	right := goals
	t.Cleanup(func() { goals = right })
	goals = map[string]goal{"speed": atLeast(20, 10), "length": atMost(2, 3), "size": atMostBytes(none, 2*megabyte)}
	r := report{judged: true}
	baseline := times{6 * time.Second, time.Hour, time.Second}
	r.addSpeed("speed", "met", "recipe", baseline, times{time.Minute, 300 * time.Millisecond, time.Millisecond})
	r.addSpeed("speed", "missed", "recipe", baseline, times{600 * time.Millisecond})
	r.addSpeed("speed", "slow", "recipe", baseline, times{time.Millisecond, time.Second, time.Minute})
	r.addSpeed("other", "shown", "recipe", baseline, times{time.Hour})
	r.addPair("length", "missed", "usual", times{time.Second}, times{3 * time.Second})
	r.addPair("length", "long", "usual", times{time.Second}, times{4 * time.Second})
	r.addMemory("size", "small", "", "", 2*megabyte)
	r.addMemory("size", "large", "", "", 3*megabyte)

	const want = "a row is worse than its floor: | slow | recipe | 6,000 ms (1,000–3,600,000) | 1,000 ms (1.00–60,000) | 6.00 | at least 20: **missed** | at least 10: **failed** | `speed` |\n" +
		"a row is worse than its floor: | long | usual | 1,000 ms | 4,000 ms | 4.00 | at most 2: **missed** | at most 3: **failed** | `length` |\n" +
		"a row is worse than its floor: | large |  |  | 3.00 MB |  | at most 2.00 MB: **failed** | `size` |"
	if err := errors.Join(r.failedRows...); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	for i, want := range []string{"| 20.0 | at least 20 | at least 10 |", "| 10.0 | at least 20: **missed** | at least 10 |"} {
		if line := r.lines[speedTable][i]; !strings.Contains(line, want) {
			t.Errorf("got %s, want %s in it", line, want)
		}
	}
}
