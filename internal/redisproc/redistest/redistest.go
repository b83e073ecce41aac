// Package redistest gives a test real Redis servers of its own, which stop when
// it ends. The variable ROLLCALL_TEST_REDIS_SERVER names another program to run.
package redistest

import (
	"context"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc"
)

// patience allows for a machine that runs many tests at once.
const patience = time.Minute

// Redis is a single server or a Cluster, on loopback.
type Redis struct {
	// URL is in the form that --redis takes.
	URL string
	// Client may do anything, behind the back of the code under test.
	Client redis.UniversalClient

	nodes []*redis.Client
}

// Single starts one server. The args are settings such as "--maxmemory", "1mb".
func Single(t testing.TB, args ...string) *Redis {
	t.Helper()
	node := startNode(t, redisproc.Options{TCP: true, Args: args})
	return &Redis{URL: "redis://" + node.Options().Addr, Client: node, nodes: []*redis.Client{node}}
}

// Cluster starts three masters that share the slots evenly. It takes two
// seconds, for which a new master refuses to serve.
func Cluster(t testing.TB) *Redis {
	t.Helper()
	const masters, slots = 3, 16384
	ctx := t.Context()
	r := &Redis{}
	var addrs []string
	for i := range masters {
		node := startNode(t, redisproc.Options{Cluster: true})
		must(t, node.Do(ctx, "cluster", "set-config-epoch", i+1).Err())
		must(t, node.Do(ctx, "cluster", "addslotsrange", i*slots/masters, (i+1)*slots/masters-1).Err())
		ports, err := node.ConfigGet(ctx, "*port").Result()
		must(t, err)
		for _, earlier := range r.nodes {
			must(t, earlier.Do(ctx, "cluster", "meet", "127.0.0.1", ports["port"], ports["cluster-port"]).Err())
		}
		r.nodes, addrs = append(r.nodes, node), append(addrs, node.Options().Addr)
	}
	for _, node := range r.nodes {
		Await(t, "the Cluster to form", func() bool {
			return strings.Contains(node.ClusterInfo(ctx).Val(), "cluster_state:ok")
		})
	}
	r.URL = "redis+cluster://" + strings.Join(addrs, ",")
	r.Client = redis.NewClusterClient(&redis.ClusterOptions{Addrs: addrs, ReadTimeout: patience})
	t.Cleanup(func() { _ = r.Client.Close() })
	return r
}

// ReadOnlyURL creates a user who may only read, and returns the URL for it.
func (r *Redis) ReadOnlyURL(t testing.TB) string {
	t.Helper()
	const user, password = "reader", "reader-password"
	rules := []string{"reset", "on", ">" + password, "~*", "+@read", "+@connection", "+info"}
	if len(r.nodes) > 1 {
		rules = append(rules, "+cluster|slots") // or no client can find the masters
	}
	for _, node := range r.nodes {
		must(t, node.ACLSetUser(t.Context(), user, rules...).Err())
	}
	return strings.Replace(r.URL, "://", "://"+url.UserPassword(user, password).String()+"@", 1)
}

// Await polls until done is true, and fails the test if that takes a minute.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for tick := time.Tick(10 * time.Millisecond); !done(); {
		select {
		case <-tick:
		case <-ctx.Done():
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func startNode(t testing.TB, opt redisproc.Options) *redis.Client {
	t.Helper()
	opt.Program = os.Getenv("ROLLCALL_TEST_REDIS_SERVER")
	server, err := redisproc.Start(t.Context(), opt)
	must(t, err)
	node := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(server.URL(), "redis://"), ReadTimeout: patience})
	t.Cleanup(func() {
		_ = node.Close()
		if err := server.Stop(); err != nil {
			t.Errorf("redistest: %v", err)
		}
	})
	return node
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("redistest: %v", err)
	}
}
