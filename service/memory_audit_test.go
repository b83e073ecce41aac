package service_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) audit() *service.MemoryResult {
	f.t.Helper()
	result, err := f.Memory(f.t.Context(), service.MemoryRequest{})
	f.must(err)
	return result
}

func (f *fixture) expectFindings(result *service.MemoryResult, want string) {
	f.t.Helper()
	var got []string
	for _, finding := range result.Findings {
		got = append(got, strings.TrimSpace(finding.Kind+" "+finding.Key))
	}
	if strings.Join(got, ", ") != want {
		f.t.Fatalf("the findings are %q, want %s", got, want)
	}
}

func (f *fixture) useSource(url string) {
	var err error
	f.Service, err = f.open(service.Config{Redis: f.redis.URL, Source: url})
	f.must(err)
}

func TestAuditOfAReadOnlySource(t *testing.T) {
	t.Parallel()
	f, app, ctx := newFixture(t), newFixtureOn(t, redistest.Single(t, "--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru"), "x"), t.Context()
	app.setBits("stray\xff\"$\n", 0, 3, 9, 739_480_532)
	app.setBits("trackist_bitop_AND_a", 0, 80_000)
	app.setBits("sign:2026-12-23", 0, 1)
	app.setBits("sign:2026-12-24", 0, 800)
	for _, write := range [][]any{{"hset", "h", "a", 1}, {"sadd", "s", 1}, {"zadd", "z", 1, 1}, {"rpush", "l", 1}, {"xadd", "x", "*", "a", 1}, {"pfadd", "p", 1}, {"set", "", "{}"}} {
		f.must(app.redis.Client.Do(ctx, write...).Err())
	}
	f.useSource(app.redis.ReadOnlyURL(t))
	result, stray := f.audit(), `stray<xFF>"$<x0A>`
	f.expectFindings(result, "sparse "+stray+", leftover trackist_bitop_AND_a, no-expiry sign:2026-12-24, eviction")
	if got := result.Findings[0]; !strings.HasSuffix(got.Command, `0, 1), 'KEEPTTL')" 1 "stray\xff\x22\x24\x0a"`) || !strings.Contains(got.Message, "holds up every other client") {
		t.Errorf("the command is %s, and the message %s", got.Command, got.Message)
	}
	if top := result.Largest[0]; result.Keys != 11 || orNull(top.Members) != "3" || orNull(top.Highest) != "739480532" || top.Bands[0] != 2 || top.Bands[63] != 1 {
		t.Errorf("of %d keys the largest is %+v", result.Keys, top)
	}

	f.must(app.redis.Client.Do(ctx, "acl", "setuser", "reader", "-memory", "-info").Err())
	result = f.audit()
	if result.Largest[0].Bytes != 739_480_532/8+1 || result.Servers[1].Used != nil || !strings.Contains(fmt.Sprint(result.Notes), "STRLEN stands in") {
		t.Errorf("without MEMORY and INFO the largest key has %d bytes, with the notes %q", result.Largest[0].Bytes, result.Notes)
	}

	f.tag("vip", "", "1")
	_ = app.redis.Client.ShutdownNoSave(ctx)
	app.redisDown = true
	if result = f.audit(); result.State != service.Partial || result.Keys != int64(len(f.keys("*"))) {
		t.Errorf("with the source down the audit is %s, of %d keys", result.State, result.Keys)
	}
}

func TestAuditCountsASharedClusterOnceWhileKeysVanish(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Cluster(t), "rollcall")
	f.fill()
	f.useSource(f.redis.ReadOnlyURL(t))
	pipe := f.redis.Client.Pipeline()
	for i := range 10_000 {
		pipe.Set(t.Context(), fmt.Sprint("stays:", i), 1, 0)
		pipe.Do(t.Context(), "set", fmt.Sprint("goes:", i), 1, "px", 1+i/20)
	}
	_, err := pipe.Exec(t.Context())
	f.must(err)
	result := f.audit()
	stays := slices.DeleteFunc(slices.Clone(result.Groups), func(g service.KeyGroup) bool { return g.Pattern != "stays:<name>" })
	if len(result.Servers) != 3 || len(stays) != 1 || stays[0].Keys != 10_000 || result.State != service.Complete {
		t.Errorf("a %s audit of %d servers found %+v", result.State, len(result.Servers), stays)
	}
}

func TestAKeyThatJumpsIsAFindingInAnotherProcess(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Single(t, "--maxmemory", "500mb"), "rollcall")
	f.setBits("seen", 48*hour, 1)
	f.audit()
	if keys := f.keys("*"); len(keys) > 0 {
		t.Errorf("a question wrote %q", keys)
	}
	f.must(f.Tidy(t.Context()))
	f.must(f.redis.Client.Append(t.Context(), "seen", strings.Repeat("x", 3_000_000)).Err())
	f.now = f.now.Add(2 * hour)
	f.must(f.Tidy(t.Context()))
	f.reopen(f.redis.URL)
	result := f.audit()
	f.expectFindings(result, "growth seen")
	if growth := result.Groups[0].Growth; growth == nil || *growth < 12*3_000_000 || result.Servers[0].Full == nil {
		t.Errorf("it grows by %s a day, and is full at %s", orNull(growth), orNull(result.Servers[0].Full))
	}
}

func TestCalculatorAgreesWithRedis(t *testing.T) {
	t.Parallel()
	const users, ids = 20_000, 4_000_000
	f, ctx := newFixture(t), t.Context()
	pipe, bits := f.redis.Client.Pipeline(), map[int]bool{}
	var members []service.UserID
	for _, id := range rand.New(rand.NewPCG(1, 2)).Perm(ids)[:users] {
		pipe.SAdd(ctx, "set", id)
		pipe.PFAdd(ctx, "hyperloglog", id)
		pipe.SetBit(ctx, "bitmap", int64(id), 1)
		pipe.SetBit(ctx, fmt.Sprint("segments:", id/1e6), int64(id%1e6), 1)
		members, bits[id%50_000] = append(members, service.UserID(fmt.Sprint(id))), true
	}
	_, err := pipe.Exec(ctx)
	f.must(err)
	for batch := range slices.Chunk(members, 10_000) {
		f.record("signin", "2026-12-24", batch...)
	}
	f.now = f.now.Add(2 * hour)
	f.must(f.Tidy(ctx))
	result, err := f.Calculator(ctx, service.CalculatorRequest{Users: "20,000", Range: "4e6", Days: "1", Hash: "50000"})
	f.must(err)
	near := func(what string, got, want int64, slack float64) {
		if ratio := float64(got) / float64(want); ratio < 1-slack || ratio > 1+slack {
			t.Errorf("%s is put at %d, and is %d", what, got, want)
		}
	}
	near("the loss", result.Lost, int64(users-len(bits)), 0.05)
	for _, layout := range result.Layouts {
		var bytes int64
		glob := strings.Replace(layout.Kind+"*", "rollcall", "rollcall:*:day:", 1)
		for _, key := range f.redis.Client.Keys(ctx, glob).Val() {
			// A restored copy has none of the slack that growing bit by bit leaves.
			f.must(f.redis.Client.RestoreReplace(ctx, "copy", 0, f.redis.Client.Dump(ctx, key).Val()).Err())
			bytes += f.redis.Client.MemoryUsage(ctx, "copy", 0).Val()
		}
		if layout.Kind == "set" && strings.Contains(f.redis.Client.Info(ctx, "server").Val(), "valkey_version:9") {
			bytes = bytes * 48 / 30 // as the estimate's note says
		}
		near(layout.Kind, *layout.DayBytes, bytes, 0.25)
	}
	for _, users := range []string{"", "0", "NaN", "1.5", "1e99", "2^x"} {
		_, err := f.Calculator(ctx, service.CalculatorRequest{Users: users})
		f.expectFault(err, fault.InvalidInput, "users must be a whole number")
	}
}
