package conn

import (
	"bytes"
	"context"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
)

const counted = "counted"

var counter = NewScript(`return {ARGV[1], tostring(redis.call('INCR', KEYS[1]))}`)

func counting(key string) *Call {
	return &Call{Script: counter, Keys: []string{key}, Args: []any{counted}}
}

func wantCount(t *testing.T, call *Call, n int) {
	t.Helper()
	if !slices.Equal(call.Reply, []string{counted, strconv.Itoa(n)}) {
		t.Errorf("%s: got %q, want a count of %d", call.Keys[0], call.Reply, n)
	}
}

func testRun(t *testing.T, c *Conn) {
	ctx := t.Context()
	must(t, c.Run(ctx))
	var calls []*Call
	for i := range 30 {
		calls = append(calls, counting("count:"+strconv.Itoa(i)))
	}
	for round := 1; round <= 2; round++ {
		// A script that Redis lacks must not make the known ones run again.
		empty := &Call{Script: NewScript("return {} -- " + strconv.Itoa(round)), Keys: []string{"k"}}
		must(t, c.Run(ctx, append([]*Call{empty}, calls...)...))
		if empty.Reply == nil || len(empty.Reply) != 0 {
			t.Errorf("got %#v, want an empty reply", empty.Reply)
		}
		for _, call := range calls {
			wantCount(t, call, round)
		}
	}

	broken := &Call{Script: NewScript(`return redis.error_reply('ERR no good')`), Keys: []string{"k"}}
	wantFault(t, c.Run(ctx, broken, calls[0]), fault.Unavailable, "no good")
	wantCount(t, calls[0], 3)
}

func masters(t *testing.T, r *redistest.Redis) (nodes []*redis.Client) {
	t.Helper()
	var mu sync.Mutex
	must(t, r.Client.(*redis.ClusterClient).ForEachMaster(t.Context(), func(_ context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		nodes = append(nodes, node)
		return nil
	}))
	return nodes
}

func testRedirects(t *testing.T, r *redistest.Redis) {
	ctx, c, call := t.Context(), open(t, r.URL), counting("wanderer")
	if n := r.Errors(t, "MOVED"); n != 0 {
		t.Errorf("%d earlier calls went to the wrong node", n)
	}
	from, err := r.Client.(*redis.ClusterClient).MasterForKey(ctx, "wanderer")
	must(t, err)
	to := slices.DeleteFunc(masters(t, r), func(node *redis.Client) bool { return node == from })[0]
	slot, fromID, toID := from.ClusterKeySlot(ctx, "wanderer").Val(), from.ClusterMyID(ctx).Val(), to.ClusterMyID(ctx).Val()
	for _, key := range from.ClusterGetKeysInSlot(ctx, int(slot), 100).Val() {
		must(t, from.Del(ctx, key).Err())
	}

	must(t, to.Do(ctx, "cluster", "setslot", slot, "importing", fromID).Err())
	must(t, from.Do(ctx, "cluster", "setslot", slot, "migrating", toID).Err())
	must(t, to.ScriptFlush(ctx).Err())
	must(t, c.Run(ctx, call))
	wantCount(t, call, 1)

	must(t, to.Do(ctx, "cluster", "setslot", slot, "node", toID).Err())
	must(t, from.Do(ctx, "cluster", "setslot", slot, "node", toID).Err())
	must(t, c.Run(ctx, call))
	wantCount(t, call, 2)

	stats := from.Info(ctx, "errorstats").Val()
	if !strings.Contains(stats, "errorstat_ASK") || !strings.Contains(stats, "errorstat_MOVED") {
		t.Errorf("the calls were not redirected both ways: %s", stats)
	}
}

// lossyProxy relays to a server. While drop is set, it hangs up in place of
// the counter's next reply.
func lossyProxy(t *testing.T, server string, drop *atomic.Bool) string {
	listener := listen(t)
	relay := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() { _, _ = io.Copy(upstream, client) }()
		for buf := make([]byte, 1<<16); ; {
			n, err := upstream.Read(buf)
			if err != nil || bytes.Contains(buf[:n], []byte(counted)) && drop.Swap(false) {
				return
			}
			_, _ = client.Write(buf[:n])
		}
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client)
		}
	}()
	return listener.Addr().String()
}

func testLostReply(t *testing.T, url string, drop *atomic.Bool) {
	ctx, c, call := t.Context(), open(t, url), counting("once")
	for _, count := range []int{1, 3} { // first as EVAL, then as EVALSHA
		drop.Store(true)
		wantFault(t, c.Run(ctx, call), fault.Unavailable, "may or may not have happened")
		if call.Reply != nil {
			t.Errorf("a lost reply reads %q", call.Reply)
		}
		must(t, c.Run(ctx, call))
		wantCount(t, call, count+1)
	}
}

func TestLostReply(t *testing.T) {
	t.Parallel()
	var drop atomic.Bool
	testLostReply(t, "redis://"+lossyProxy(t, addrOf(redistest.Single(t)), &drop), &drop)
}

func TestLostReplyOnCluster(t *testing.T) {
	t.Parallel()
	var drop atomic.Bool
	ctx, r := t.Context(), redistest.Cluster(t)
	owner, err := r.Client.(*redis.ClusterClient).MasterForKey(ctx, "once")
	must(t, err)
	proxy := lossyProxy(t, owner.Options().Addr, &drop)
	must(t, owner.ConfigSet(ctx, "cluster-announce-port", strings.Split(proxy, ":")[1]).Err())
	redistest.Await(t, "the node to announce the proxy", func() bool {
		return strings.Contains(owner.ClusterNodes(ctx).Val(), proxy+"@")
	})
	testLostReply(t, "redis+cluster://"+proxy, &drop)
}

func TestWriteThatWasNeverSentIsNotInDoubt(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	c := open(t, r.URL)
	r.Client.ShutdownNoSave(t.Context())
	wantFault(t, c.Run(t.Context(), counting("k")), fault.Unavailable, "cannot reach Redis")
}
