package fault_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

func TestRedisIsFull(t *testing.T) {
	t.Parallel()
	redistest.EachShape(t, func(t *testing.T, shape redistest.Shape) {
		ctx, r := t.Context(), redistest.Start(t, shape)
		svc := open(t, r.URL)
		must(t, load(ctx, svc, "signin", imported, days...))
		warnings, err := svc.Warnings(ctx)
		if must(t, err); len(warnings) > 0 {
			t.Errorf("noeviction gives the warnings %q", warnings)
		}

		setMaxMemory(t, r, "1")
		_, numeric := svc.Record(ctx, signIns(days[0].String(), "5000")...)
		_, text := svc.Record(ctx, signIns(days[0].String(), "newcomer")...)
		_, keyed := svc.Once("key").Record(ctx, signIns(days[0].String(), "5000")...)
		for _, err := range []error{numeric, text, keyed, load(ctx, svc, "signin", []string{"5000"}, days...)} {
			wantUnavailable(t, err, "is full")
		}
		wantImported(t, open(t, r.URL))

		must(t, svc.Configure(ctx, "signin", service.NameSettings{Keep: new("1d")}))
		if left := r.Client.TTL(ctx, "rollcall:{0}:day:"+days[0].String()+":signin").Val(); left <= 0 || left.Hours() > 24 {
			t.Errorf("after a shorter keep a segment has %v left", left)
		}
		setMaxMemory(t, r, "0")
		signIn(t, svc, days[0].String(), "5000", "newcomer")
		wantCount(t, svc, on("signin", days[0]), fmt.Sprint(len(imported)+2, " complete"))
		wantSound(t, svc)
	})
}

var evictions = flag.Int("evictions", 8, "how many stores lose keys at random")

// evict has Redis drop some keys, by leaving them the only ones that its policy may pick.
func evict(t *testing.T, r *redistest.Redis, keys []string) {
	t.Helper()
	server := r.Masters()[0]
	for _, key := range keys {
		must(t, server.Expire(t.Context(), key, time.Hour).Err())
	}
	setMaxMemory(t, r, "1")
	redistest.Await(t, "the eviction", func() bool { return len(keys) == 0 || server.Exists(t.Context(), keys...).Val() == 0 })
	setMaxMemory(t, r, "0")
}

func TestRedisEvictsKeysOfEveryKindTogether(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Single(t, "--maxmemory-policy", "volatile-lru")
	warnings, err := open(t, r.URL).Warnings(ctx)
	if must(t, err); len(warnings) != 1 || !strings.Contains(warnings[0], "volatile-lru") {
		t.Errorf("the warnings are %q", warnings)
	}
	for seed := range uint64(*evictions) {
		must(t, r.Flush(ctx))
		svc, dice := open(t, r.URL), rand.New(rand.NewPCG(seed, 0))
		must(t, svc.Configure(ctx, "signin", service.NameSettings{Keep: new("forever")}))
		// Each day has users of its own, so two who shared an offset would show in two days.
		model, lost := map[period.Day][]string{}, []string{}
		for day := days[0] - 2; day <= days[2]; day++ {
			model[day] = append(numbered(fmt.Sprint(day, "-"), 3), fmt.Sprint(int(day)), fmt.Sprint(int(day)+1_000_000))
			_, err := svc.Record(ctx, signIns(day.String(), model[day]...)...)
			if err != nil {
				wantUnavailable(t, err, "rollcall check")
				must(t, failure(svc.Check(ctx, true, nil)))
				signIn(t, svc, day.String(), model[day]...)
			}
			keys, err := r.Keys(ctx, "*")
			must(t, err)
			slices.Sort(keys)
			keys = slices.DeleteFunc(keys, func(string) bool { return dice.IntN(4) > 0 })
			evict(t, r, keys)
			lost = append(lost, fmt.Sprint(day, keys, "\n"))
			for day, users := range model {
				wantNoOtherUsers(t, svc, on("signin", day), users)
			}
			if t.Failed() {
				t.Fatalf("seed %d evicted %s", seed, lost)
			}
		}
	}
}

func TestKeysThatVouchForEachOtherAreEvictedTogether(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), redistest.Single(t, "--maxmemory-policy", "volatile-lru")
	users := []string{"1", "ada", "bo"}
	const unknowable = "{catalog}:name:signin {0}:index:signin {0}:day:2026-12-21:signin"
	for _, lost := range []string{
		"{catalog}:names {catalog}:name:signin",
		"{catalog}:names {catalog}:meta {catalog}:meta-copy offsets:0",
		"offsets:0",
		unknowable,
	} {
		for _, mended := range []bool{false, true} {
			t.Run(fmt.Sprint(lost, " ", mended), func(t *testing.T) {
				must(t, r.Flush(ctx))
				svc := open(t, r.URL)
				must(t, svc.Configure(ctx, "signin", service.NameSettings{Keep: new("forever")}))
				signIn(t, svc, "2026-12-21", users...)
				if evict(t, r, strings.Fields("rollcall:"+strings.ReplaceAll(lost, " ", " rollcall:"))); mended {
					must(t, failure(svc.Check(ctx, true, nil)))
				}
				signIn(t, svc, "2026-12-22", "2")
				if _, err := svc.Record(ctx, signIns("2026-12-22", "newcomer")...); err != nil && mended {
					t.Error(err)
				} else if err != nil {
					wantUnavailable(t, err, "rollcall check")
				}
				if wantNoOtherUsers(t, svc, "signin[2026-12-21]", users); mended && lost != unknowable {
					wantCount(t, svc, "signin[2026-12-21]", "3 complete")
				}
			})
		}
	}
}

// wantNoOtherUsers lets a set have lost users, but only if it says so.
func wantNoOtherUsers(t *testing.T, svc *service.Service, q string, users []string) {
	t.Helper()
	result, err := svc.Members(t.Context(), service.MembersRequest{Query: q, Partial: true})
	if err != nil && fault.From(err).Code == fault.InvalidQuery {
		return // nothing is left of the name
	}
	must(t, err)
	for _, member := range result.Members {
		if !slices.Contains(users, member) {
			t.Errorf("%s has %q", q, member)
		}
	}
	if len(result.Members) < len(users) && (result.State == service.Complete || len(result.Notes) == 0) {
		t.Errorf("%s has %d users of %d, and is %s with the notes %q", q, len(result.Members), len(users), result.State, result.Notes)
	}
	if got := count(t, svc, q); strings.HasSuffix(got, "complete") && got != fmt.Sprint(len(users), " complete") {
		t.Errorf("%s is %s, and has %d users", q, got, len(users))
	}
}
