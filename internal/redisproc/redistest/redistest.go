// Package redistest gives a test real Redis servers of its own, which stop when
// it ends. The variable ROLLCALL_TEST_REDIS_SERVER names another program to run, which may be Kvrocks.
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

// Shape is a way to run Redis.
type Shape string

// The shapes.
const (
	Alone     Shape = "single"
	Clustered Shape = "cluster"  // three masters, each with a replica
	Watched   Shape = "sentinel" // a master, a replica and a Sentinel
)

// Shapes is every shape that the program has.
var Shapes = func() []Shape {
	if redisproc.IsKvrocks(program) {
		return []Shape{Alone}
	}
	return []Shape{Alone, Clustered, Watched}
}()

var program = os.Getenv("ROLLCALL_TEST_REDIS_SERVER")

// Redis is the servers of one shape, on loopback.
type Redis struct {
	// URL is in the form that --redis takes.
	URL string
	// Client may do anything, behind the back of the code under test.
	Client redis.UniversalClient
	// Sentinel is nil in the other shapes.
	Sentinel *Node
	// Elect makes a Cluster's failover wait until the others miss the master, which takes 15 seconds.
	// Timeouts short enough for every test would go off by themselves on a busy machine.
	Elect bool

	program string
	shape   Shape
	args    []string
	certs   *certificates
	// shards has the masters, and follows failovers.
	shards []*shard
}

type shard struct{ master, replica *Node }

// Start starts a shape. The args are settings such as "--maxmemory", "1mb".
func Start(t testing.TB, shape Shape, args ...string) *Redis {
	t.Helper()
	r := &Redis{program: program, shape: shape, args: args}
	if shape != Alone || len(args) > 0 {
		r.needRedis(t)
	}
	return r.start(t)
}

// StartTLS starts a shape that speaks only TLS, under an authority of its own, and wants a certificate of each client.
func StartTLS(t testing.TB, shape Shape) *Redis {
	t.Helper()
	certs := newCertificates(t)
	r := &Redis{program: program, shape: shape, certs: certs}
	r.needRedis(t)
	r.start(t)
	r.URL = "rediss" + strings.TrimPrefix(r.URL, "redis") + "?" + certs.options().Encode()
	return r
}

// Single starts one server.
func Single(t testing.TB, args ...string) *Redis {
	t.Helper()
	return Start(t, Alone, args...)
}

// Cluster starts a Cluster. It takes two seconds, for which a new master refuses to serve.
func Cluster(t testing.TB) *Redis {
	t.Helper()
	return Start(t, Clustered)
}

// EachShape runs a test on every shape, in parallel.
func EachShape(t *testing.T, test func(*testing.T, Shape)) {
	for _, shape := range Shapes {
		t.Run(string(shape), func(t *testing.T) {
			t.Parallel()
			test(t, shape)
		})
	}
}

func (r *Redis) start(t testing.TB) *Redis {
	t.Helper()
	switch r.shape {
	case Clustered:
		r.startCluster(t)
	case Watched:
		r.startSentinel(t)
	default:
		node := r.startNode(t, r.args...)
		r.URL, r.Client, r.shards = "redis://"+node.Addr(), node.Client, []*shard{{master: node}}
		return r
	}
	t.Cleanup(func() { _ = r.Client.Close() })
	return r
}

// Masters lists the servers that take writes.
func (r *Redis) Masters() []*Node {
	masters := make([]*Node, len(r.shards))
	for i, s := range r.shards {
		masters[i] = s.master
	}
	return masters
}

func (r *Redis) nodes() []*Node {
	nodes := r.Masters()
	for _, s := range r.shards {
		if s.replica != nil {
			nodes = append(nodes, s.replica)
		}
	}
	return nodes
}

// Keys lists the keys of all masters that match a glob.
func (r *Redis) Keys(ctx context.Context, glob string) ([]string, error) {
	var all []string
	for _, master := range r.Masters() {
		keys, err := master.Keys(ctx, glob).Result()
		if all = append(all, keys...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Flush empties every master.
func (r *Redis) Flush(ctx context.Context) error {
	for _, master := range r.Masters() {
		if err := master.FlushAll(ctx).Err(); err != nil {
			return err
		}
	}
	return nil
}

// UserURL creates a user with some ACL rules, and returns the URL for it.
func (r *Redis) UserURL(t testing.TB, user, password string, rules ...string) string {
	t.Helper()
	r.needRedis(t)
	for _, node := range r.nodes() {
		must(t, node.ACLSetUser(t.Context(), user, append([]string{"reset", "on", ">" + password}, rules...)...).Err())
	}
	return strings.Replace(r.URL, "://", "://"+url.UserPassword(user, password).String()+"@", 1)
}

// ReadOnlyURL creates a user who may only read, and returns the URL for it. Kvrocks has no such users, so there it is the usual URL.
func (r *Redis) ReadOnlyURL(t testing.TB) string {
	t.Helper()
	if r.kvrocks() {
		return r.URL
	}
	rules := []string{"~*", "+@read", "+@connection", "+info"}
	if r.shape == Clustered {
		rules = append(rules, "+cluster|slots", "+cluster|shards", "+cluster|nodes")
	}
	return r.UserURL(t, "reader", "reader-password", rules...)
}

// Refused lists the commands and keys that the masters have denied to any user.
func (r *Redis) Refused(t testing.TB) []string {
	t.Helper()
	if r.kvrocks() {
		return nil
	}
	var refused []string
	for _, master := range r.Masters() {
		entries, err := master.ACLLog(t.Context(), 100).Result()
		must(t, err)
		for _, entry := range entries {
			// go-redis tells the server its version, and needs no answer.
			if entry.Object != "client|setinfo" {
				refused = append(refused, entry.Object)
			}
		}
	}
	return refused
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

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("redistest: %v", err)
	}
}
