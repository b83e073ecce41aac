// Package conn owns the connection to Redis, whether single, Sentinel or
// Cluster: its URL, the wording of its failures, and the few ways of talking to
// it that go-redis leaves unsafe. It knows nothing of Rollcall's keys.
package conn

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// openTimeout bounds the wait for an address that neither answers nor refuses.
const openTimeout = 10 * time.Second

// Failures reach people through Explain, once; go-redis would log each attempt.
var silenceLibrary = sync.OnceFunc(logging.Disable)

// Conn is a pool of connections, safe for concurrent use. Pass the errors of
// the embedded client through Explain.
type Conn struct {
	redis.UniversalClient

	addr     string // for messages, so without credentials
	lockTTL  time.Duration
	diagnose func() message.Message // see OpenStore
	kvrocks  bool
}

// Open connects to the Redis that url names and checks that it answers:
//
//	redis://[user:password@]host[:port][/db]
//	unix://[user:password@]/path[?db=N]
//	redis+cluster://[user:password@]host:port[,host:port...]
//	redis+sentinel://[user:password@]host:port[,host:port...]/MASTER[/db]
//
// With rediss in place of redis it uses TLS. The credentials of a Sentinel URL
// are the master's; the sentinels' own go in the options sentinel_username and
// sentinel_password. The options tls_ca, tls_cert and tls_key name PEM files, and
// tls_server_name the name in the servers' certificate. Others are those of go-redis.
func Open(ctx context.Context, url string) (*Conn, error) {
	target, err := parseTarget(url)
	if err != nil {
		return nil, err
	}
	return target.open(ctx, nil)
}

func (t *target) open(ctx context.Context, diagnose func() message.Message) (*Conn, error) {
	silenceLibrary()
	client, err := t.client()
	if err != nil {
		return nil, err
	}
	client.AddHook(stallHook{t.addr()}) // last, so that each try at a moving slot has the whole limit
	c := &Conn{UniversalClient: client, addr: t.addr(), lockTTL: 30 * time.Second, diagnose: diagnose}
	if err := c.greet(ctx, t.topology); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// CheckURL refuses a URL that Open could not read, without connecting.
func CheckURL(url string) error {
	_, err := parseTarget(url)
	return err
}

// greet checks that Redis answers and is what the URL's scheme says it is.
func (c *Conn) greet(ctx context.Context, expected topology) error {
	bounded, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()

	err := c.Ping(bounded).Err()
	switch {
	case err == nil, redis.HasErrorPrefix(err, "MISCONF"): // one that cannot save refuses PING, and still answers reads
	case ended(ctx) == nil && ended(bounded) != nil:
		return fault.New(fault.Unavailable, "cannot reach Redis at %s: no answer in %v", c.addr, openTimeout)
	case expected == cluster && strings.Contains(err.Error(), "cluster support disabled"):
		return fault.New(fault.InvalidInput, "Redis at %s is not a Cluster: use redis:// in its URL", c.addr)
	case expected == single && strings.Contains(err.Error(), "not allowed in cluster mode"):
		return c.clusterNode()
	case expected == single && hungUp(err) && !strings.HasPrefix(c.addr, "/"):
		return fault.New(fault.Unavailable, "%w; a server that wants TLS does that, and needs rediss://; "+
			"so does Twemproxy, which hangs up on HELLO and cannot be used", c.explainIn(ctx, err))
	default:
		return c.explainIn(ctx, err)
	}

	// Where INFO is forbidden or cut down, the text is empty and the URL is believed.
	info, err := c.Info(bounded).Result()
	switch c.kvrocks = isKvrocks(info); {
	case c.kvrocks:
		return c.refuseKvrocks(info)
	case expected != cluster && inDoubt(err): // it may be Kvrocks
		return c.explainIn(ctx, err)
	case expected != single:
		return nil
	case strings.Contains(info, "\ncluster_enabled:1"):
		return c.clusterNode()
	case strings.Contains(info, "_mode:sentinel"):
		return fault.New(fault.InvalidInput, "Redis at %[1]s is a Sentinel: use redis+sentinel://%[1]s/MASTER", c.addr)
	}
	return nil
}

func (c *Conn) clusterNode() error {
	return fault.New(fault.InvalidInput, "Redis at %s is a node of a Cluster: use redis+cluster:// in its URL", c.addr)
}

// Pipe sends the commands that fill queues in one round trip per node, and
// returns the first error among them other than redis.Nil. They are sent again
// if the connection breaks, so a write that must not happen twice belongs in Run.
func (c *Conn) Pipe(ctx context.Context, fill func(redis.Pipeliner)) error {
	cmds, err := c.pipeline(ctx, fill).Exec(ctx)
	for _, cmd := range cmds {
		if failed(cmd.Err()) {
			return c.explainIn(ctx, cmd.Err())
		}
	}
	if failed(err) {
		return c.explainIn(ctx, err)
	}
	return nil
}

func failed(err error) bool {
	return err != nil && !errors.Is(err, redis.Nil)
}

// Pool counts the connections of this process, and the times that a command waited for a free one.
func (c *Conn) Pool() (connections, waits uint64) {
	stats := c.PoolStats()
	connections, waits = uint64(stats.TotalConns), uint64(stats.WaitCount)
	if pipelines := stats.PipelineStats; pipelines != nil { // they have a pool of their own
		connections, waits = connections+uint64(pipelines.TotalConns), waits+uint64(pipelines.WaitCount)
	}
	return connections, waits
}
