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

func TestEveryMeasurementAgreesAtATinySize(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), tiny(20_003, ""), &out); err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		if !strings.Contains(out.String(), "### "+table.title+"\n\n| "+table.columns[0]) {
			t.Errorf("no table %q in:\n%s", table.title, &out)
		}
	}
}

func TestSegmentsAddUp(t *testing.T) {
	if err := run(t.Context(), tiny(1_000_003, "^retention"), io.Discard); err != nil {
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

func TestTargetsAreJudgedByMedians(t *testing.T) {
	r := report{judged: true}
	baseline := times{6 * time.Second, time.Hour, time.Second}
	r.addSpeed("cold", "recipe", baseline, times{time.Minute, time.Second, time.Millisecond}, 6)
	r.addSpeed("warm", "recipe", baseline, times{time.Millisecond, 400 * time.Millisecond, time.Second}, 20)
	const want = "a target was missed: | warm | recipe | 6,000 ms (1,000–3,600,000) | 400 ms (1.00–1,000) | 15.0 | at least 20: **missed** |"
	if err := errors.Join(r.misses...); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
