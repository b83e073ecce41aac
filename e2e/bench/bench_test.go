package main

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestMain(m *testing.M) {
	if os.Getenv(trialVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func small(days int) options {
	return options{size: size{Users: 1_000_003, Days: days}, runs: 1, program: os.Getenv("ROLLCALL_TEST_REDIS_SERVER")}
}

func TestEveryRowAgreesAtASmallSize(t *testing.T) {
	var out strings.Builder
	if err := bench(t.Context(), small(30), &out); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?m)^retention +435 `).MatchString(out.String()) {
		t.Errorf("no row of 435 retention cells in:\n%s", &out)
	}
}

func TestOneWrongNumberFails(t *testing.T) {
	t.Cleanup(func() { retention.recipe = retentionByRecipe })
	retention.recipe = func(ctx context.Context, plain *redis.Client, s size) ([]int64, error) {
		cells, err := retentionByRecipe(ctx, plain, s)
		cells[2]++
		return cells, err
	}
	opt := small(3)
	opt.only = "^retention$"
	if err := bench(t.Context(), opt, io.Discard); err == nil || !strings.Contains(err.Error(), "number 3 is") {
		t.Errorf("got %v, want a complaint about number 3", err)
	}
}

func TestTargetsAreJudgedByMedians(t *testing.T) {
	r := result{
		row:         &row{name: "question", cold: 6, warm: 20},
		recipeTimes: times{6 * time.Second, time.Hour, time.Second},
		coldTimes:   times{time.Minute, time.Second, time.Millisecond},
		warmTimes:   times{time.Millisecond, 400 * time.Millisecond, time.Second},
	}
	const want = "question, warm: 15.00 times as fast as the recipe, and the target is 20"
	if err := errors.Join(r.misses()...); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
