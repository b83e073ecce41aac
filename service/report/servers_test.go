package report_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/report"
)

// The variables by which the test binary, run again, becomes a server.
const (
	storeVariable = "ROLLCALL_TEST_SERVER_STORE"
	stallVariable = "ROLLCALL_TEST_SERVER_STALLS_ON"
)

func TestThreeServersMakeEachRunOnceThoughOneIsKilled(t *testing.T) {
	if url := os.Getenv(storeVariable); url != "" {
		serve(t, url, os.Getenv(stallVariable))
	}
	m := newTeam(t, redistest.Single(t))
	ctx, client, id := t.Context(), m.redis.Client, m.scheduleAgo(4, 30).ID
	lock := m.prefix + ":lock:report-" + id
	launch := func(stallOn string) *exec.Cmd {
		server := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=5m")
		server.Env = append(os.Environ(), storeVariable+"="+m.redis.URL, stallVariable+"="+stallOn)
		server.Stdout, server.Stderr = os.Stderr, os.Stderr
		must(t, server.Start())
		t.Cleanup(func() { _ = server.Wait() })
		return server
	}
	awaitServers := func(set string, want int64) {
		redistest.Await(t, set, func() bool { return client.SCard(ctx, set).Val() == want })
	}

	holder := launch(m.prefix + ":{reports}:runs:" + id)
	awaitServers("stalled", 1)
	launch("")
	launch("")
	awaitServers("looked", 2)
	m.expectRuns(id, "22:0", "")

	must(t, holder.Process.Kill())
	_ = holder.Wait()
	launch("")
	awaitServers("looked", 3)
	m.expectRuns(id, "22:0", "")
	// This brings the end of the dead server's lock forward. LT and XX leave a lock alone that would never end.
	if shortened, err := client.Do(ctx, "pexpire", lock, 1, "xx", "lt").Bool(); err != nil || !shortened {
		t.Fatalf("the lock has no lifetime (%v)", err)
	}
	redistest.Await(t, "the other runs", func() bool { return client.LLen(ctx, m.prefix+":{reports}:runs:"+id).Val() >= 4 })
	must(t, client.Del(ctx, "looked").Err())
	awaitServers("looked", 3)
	m.expectRuns(id, "25:3 24:2 23:1 22:0", "")
}

// serve makes what is due until it is killed. Its clock hangs once the key stallOn
// exists, which is after the first run and under the lock.
func serve(t *testing.T, url, stallOn string) {
	options, err := redis.ParseURL(url)
	must(t, err)
	ctx, client := t.Context(), redis.NewClient(options)
	reports := report.New(open(t, url, t.Name(), func() time.Time {
		if stallOn != "" && client.Exists(ctx, stallOn).Val() == 1 {
			client.SAdd(ctx, "stalled", os.Getpid())
			<-ctx.Done()
		}
		return start
	}))
	for range time.Tick(10 * time.Millisecond) {
		must(t, reports.RunDue(ctx))
		must(t, client.SAdd(ctx, "looked", os.Getpid()).Err())
	}
}

func TestAServerThatLostItsLockStoresNothingTwice(t *testing.T) {
	m := newTeam(t, redistest.Single(t))
	ctx, id := t.Context(), m.scheduleAgo(2, 30).ID
	overtaken := false
	slow := report.New(open(t, m.redis.URL, m.prefix, func() time.Time {
		if !overtaken && m.redis.Client.Del(ctx, m.prefix+":lock:report-"+id).Val() == 1 {
			overtaken = true
			must(t, m.RunDue(ctx))
			m.signIn("2026-12-24", "4")
		}
		return start
	}))
	must(t, slow.RunDue(ctx))
	expect(t, "overtaken", overtaken, true)
	m.expectRuns(id, "25:3 24:2", "")
}
