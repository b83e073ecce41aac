package conn

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
)

const secret = "s3cret"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) *Conn {
	t.Helper()
	c, err := Open(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func wantFault(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	got, ok := errors.AsType[*fault.Error](err)
	if !ok || got.Code != code || !strings.Contains(got.Message, words) {
		t.Fatalf("got %#v, want %s with %q", err, code, words)
	}
	if strings.Contains(got.Message, secret) || strings.Contains(got.Message, "\n") {
		t.Fatalf("%q is not one line without the password", got.Message)
	}
}

func wantRefused(t *testing.T, url string, code fault.Code, words string) {
	t.Helper()
	_, err := Open(t.Context(), url)
	wantFault(t, err, code, words)
}

func addrOf(r *redistest.Redis) string {
	_, addrs, _ := strings.Cut(r.URL, "://")
	first, _, _ := strings.Cut(addrs, ",")
	return first
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// closedAddr is a port that refuses connections. It is the near end of a connection
// of ours, so no other test's server can take it meanwhile.
func closedAddr(t *testing.T) string {
	t.Helper()
	held, err := net.Dial("tcp", listen(t).Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = held.Close() })
	return held.LocalAddr().String()
}

func TestUnreachable(t *testing.T) {
	t.Parallel()
	addr, socket := closedAddr(t), t.TempDir()+"/s"
	refused := "cannot reach Redis at " + addr + ": connection refused"
	var attempts sync.WaitGroup // together, since each waits for its retries
	for _, c := range []struct{ scheme, place, words string }{
		{"redis", addr, refused}, {"rediss", addr, refused}, {"redis+cluster", addr, refused},
		{"redis+sentinel", addr + "/m", "cannot reach Redis at " + addr},
		{"unix", socket, "cannot reach Redis at " + socket},
	} {
		attempts.Go(func() {
			t.Run(c.scheme, func(t *testing.T) { wantRefused(t, c.scheme+"://u:"+secret+"@"+c.place, fault.Unavailable, c.words) })
		})
	}
	attempts.Wait()
}

// The library writes to the real standard error, so only another process can tell.
func TestUnreachableLogsNothing(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestUnreachable$").CombinedOutput()
	if err != nil || strings.Contains(string(out), "redis:") {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestPasswords(t *testing.T) {
	t.Parallel()
	addr := addrOf(redistest.Single(t, "--requirepass", "密/@ "+secret))
	open(t, "redis://:%E5%AF%86%2F@%20"+secret+"@"+addr)
	wantRefused(t, "redis://:"+secret+"@"+addr, fault.Unavailable, "refused the user name or password")
	wantRefused(t, "redis://"+addr, fault.Unavailable, "needs a password")

	addr = addrOf(redistest.Single(t, "--rename-command", "HELLO", "", "--rename-command", "AUTH", ""))
	wantRefused(t, "redis://:"+secret+"@"+addr, fault.Unavailable, "unknown command")
}

func TestOpenWithoutTheProbe(t *testing.T) {
	t.Parallel()
	open(t, redistest.Single(t, "--rename-command", "INFO", "").URL)

	r := redistest.Single(t)
	must(t, r.Client.ACLSetUser(t.Context(), "default", "-info").Err())
	open(t, r.URL)
}

func TestSingleIsNoCluster(t *testing.T) {
	t.Parallel()
	wantRefused(t, "redis+cluster://"+addrOf(redistest.Single(t)), fault.InvalidInput, "is not a Cluster")
}

func TestSentinel(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	master := redistest.Single(t)
	must(t, master.Client.ACLSetUser(ctx, "app", "on", ">"+secret, "~*", "+@all").Err())
	host, port, err := net.SplitHostPort(addrOf(master))
	must(t, err)
	watcher := redistest.Single(t, "--sentinel", "monitor", "main", host, port, "1")
	must(t, watcher.Client.ACLSetUser(ctx, "asker", "on", ">other", "&*", "+@all").Err())

	hosts := closedAddr(t) + "," + addrOf(watcher)
	c := open(t, "redis+sentinel://app:"+secret+"@"+hosts+"/main/2?sentinel_username=asker&sentinel_password=other")
	must(t, c.Set(ctx, "k", "v", 0).Err())
	if user := c.ACLWhoAmI(ctx).Val(); user != "app" {
		t.Errorf("connected as %q", user)
	}
	if keyspace := master.Client.Info(ctx, "keyspace").Val(); !strings.Contains(keyspace, "db2:keys=1") {
		t.Errorf("the master holds %q", keyspace)
	}
	wantRefused(t, "redis+sentinel://"+addrOf(watcher)+"/unknown", fault.Unavailable, "/unknown")
	wantRefused(t, watcher.URL, fault.InvalidInput, "use redis+sentinel://")
}

func TestRefusalsAreExplained(t *testing.T) {
	t.Parallel()
	for words, args := range map[string][]string{
		"is full":           {"--maxmemory", "1"},
		"read-only replica": {"--replicaof", "127.0.0.1", strings.Split(closedAddr(t), ":")[1]},
		"too few replicas":  {"--min-replicas-to-write", "1"},
	} {
		c := open(t, redistest.Single(t, args...).URL)
		wantFault(t, c.Explain(c.Set(t.Context(), "k", "v", 0).Err()), fault.Unavailable, words)
	}
}

func TestExplainPassesThrough(t *testing.T) {
	t.Parallel()
	for _, err := range []error{nil, context.Canceled, context.DeadlineExceeded, fault.Invalid("q", "bad")} {
		if got := new(Conn).Explain(err); !errors.Is(got, err) {
			t.Errorf("%v became %v", err, got)
		}
	}
}

func TestPipeReportsTheContextsDeadline(t *testing.T) {
	t.Parallel()
	c := open(t, redistest.Single(t).URL)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	err := c.Pipe(ctx, func(p redis.Pipeliner) { p.Do(ctx, "blpop", "never", 0) })
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func testPipe(t *testing.T, c *Conn) {
	ctx := t.Context()
	must(t, c.Pipe(ctx, func(redis.Pipeliner) {}))
	var got *redis.StringCmd
	must(t, c.Pipe(ctx, func(p redis.Pipeliner) {
		p.Get(ctx, "absent")
		p.Set(ctx, "text", "北京", 0)
		got = p.Get(ctx, "text")
	}))
	if got.Val() != "北京" {
		t.Errorf("read %q", got.Val())
	}
	wantFault(t, c.Pipe(ctx, func(p redis.Pipeliner) {
		p.Get(ctx, "absent")
		p.HGet(ctx, "text", "field")
	}), fault.Unavailable, "another type")
}

func testReadOnlyUser(t *testing.T, r *redistest.Redis) {
	ctx := t.Context()
	keys := fill(t, open(t, r.URL), "ro:", 30)
	c := open(t, r.ReadOnlyURL(t))
	wantScan(t, c, "ro:*", keys)
	must(t, c.Pipe(ctx, func(p redis.Pipeliner) {
		for _, key := range keys {
			p.Get(ctx, key)
		}
	}))
	wantFault(t, c.Run(ctx, counting("ro:0")), fault.Unavailable, "does not let this user")
}

func testEveryStore(t *testing.T, url string) {
	c := open(t, url)
	t.Run("Pipe", func(t *testing.T) { testPipe(t, c) })
	t.Run("Run", func(t *testing.T) { testRun(t, c) })
	t.Run("ScanKeys", func(t *testing.T) { testScanKeys(t, c) })
	t.Run("WithLock", func(t *testing.T) { testWithLock(t, c) })
}

func TestMiniredis(t *testing.T) {
	t.Parallel()
	testEveryStore(t, "redis://"+miniredis.RunT(t).Addr())
}

func TestSingle(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	testEveryStore(t, r.URL)
	t.Run("read-only user", func(t *testing.T) { testReadOnlyUser(t, r) })
}

func TestCluster(t *testing.T) {
	t.Parallel()
	r := redistest.Cluster(t)
	testEveryStore(t, r.URL)
	t.Run("read-only user", func(t *testing.T) { testReadOnlyUser(t, r) })
	t.Run("redirects", func(t *testing.T) { testRedirects(t, r) })
	t.Run("one seed is down", func(t *testing.T) { open(t, "redis+cluster://"+closedAddr(t)+","+addrOf(r)) })
	t.Run("plain URL", func(t *testing.T) {
		wantRefused(t, "redis://"+addrOf(r), fault.InvalidInput, "use redis+cluster://")
		// Valkey 9 has databases in a Cluster, and answers that this one is out of range.
		_, err := Open(t.Context(), "redis://"+addrOf(r)+"/1")
		if err == nil || !strings.Contains(err.Error(), "out of range") {
			wantFault(t, err, fault.InvalidInput, "use redis+cluster://")
		}
	})
	t.Run("user who may not list the slots", func(t *testing.T) {
		url := r.UserURL(t, "blind", secret, "~*", "+@read", "+@connection")
		wantRefused(t, url, fault.Unavailable, "cluster|slots")
	})
}
