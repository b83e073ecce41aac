package redistest

import (
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

func (r *Redis) startCluster(t testing.TB) {
	t.Helper()
	const masters, slots = 3, 16384
	ctx := t.Context()
	var addrs []string
	for i := range masters {
		s := &shard{r.startNode(t, r.args...), r.startNode(t, r.args...)}
		must(t, s.master.Do(ctx, "cluster", "set-config-epoch", i+1).Err())
		must(t, s.master.Do(ctx, "cluster", "addslotsrange", i*slots/masters, (i+1)*slots/masters-1).Err())
		r.shards, addrs = append(r.shards, s), append(addrs, s.master.Addr())
	}
	r.introduce(t, 0)
	for _, s := range r.shards {
		must(t, s.replica.ClusterReplicate(ctx, s.master.ClusterMyID(ctx).Val()).Err())
	}
	r.introduce(t, masters)
	r.awaitCluster(t)
	r.URL = "redis+cluster://" + strings.Join(addrs, ",")
	r.Client = redis.NewClusterClient(&redis.ClusterOptions{Addrs: addrs, ReadTimeout: patience, TLSConfig: r.certs.client()})
}

// introduce has every node tell every other of itself, which gossip would take many seconds
// to do, and waits until each knows all, with so many as replicas.
func (r *Redis) introduce(t testing.TB, replicas int) {
	t.Helper()
	ctx, nodes := t.Context(), r.nodes()
	for _, node := range nodes {
		bus, err := node.ConfigGet(ctx, "cluster-port").Result()
		must(t, err)
		for _, other := range nodes {
			if other != node {
				must(t, other.Do(ctx, "cluster", "meet", "127.0.0.1", node.port(), bus["cluster-port"]).Err())
			}
		}
	}
	for _, node := range nodes {
		Await(t, "the nodes to meet", func() bool {
			known := node.ClusterNodes(ctx).Val()
			return strings.Count(known, "\n") == len(nodes) && !strings.Contains(known, "handshake") && strings.Count(known, "slave ") == replicas
		})
	}
}

func (r *Redis) awaitCluster(t testing.TB) {
	t.Helper()
	for _, node := range r.nodes() {
		Await(t, "the Cluster to form", func() bool {
			return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		})
	}
}

// MasterOf is the server that takes the writes to a key.
func (r *Redis) MasterOf(t testing.TB, key string) *Node {
	t.Helper()
	return r.shardOf(t, key).master
}

func (r *Redis) shardOf(t testing.TB, key string) *shard {
	t.Helper()
	for _, s := range r.shards {
		err := s.master.Exists(t.Context(), key).Err()
		if !redis.HasErrorPrefix(err, "MOVED") {
			return s
		}
	}
	t.Fatalf("redistest: no master has %q", key)
	return nil
}

// MoveSlot gives the slot of a key to the next master, a key at a time as a resharding
// does. It calls midway when half of the keys have moved.
func (r *Redis) MoveSlot(t testing.TB, key string, midway func()) {
	t.Helper()
	ctx, masters, from := t.Context(), r.Masters(), r.MasterOf(t, key)
	var to, third *Node
	for i, master := range masters {
		if master == from {
			to, third = masters[(i+1)%len(masters)], masters[(i+2)%len(masters)]
		}
	}
	slot, fromID, toID := int(from.ClusterKeySlot(ctx, key).Val()), from.ClusterMyID(ctx).Val(), to.ClusterMyID(ctx).Val()
	must(t, to.Do(ctx, "cluster", "setslot", slot, "importing", fromID).Err())
	must(t, from.Do(ctx, "cluster", "setslot", slot, "migrating", toID).Err())
	move := func(most int) int {
		keys, err := from.ClusterGetKeysInSlot(ctx, slot, most).Result()
		must(t, err)
		for _, key := range keys {
			must(t, from.Migrate(ctx, "127.0.0.1", to.port(), key, 0, patience).Err())
		}
		return len(keys)
	}
	move(int(from.ClusterCountKeysInSlot(ctx, slot).Val()+1) / 2)
	midway()
	for moved := 1; moved > 0; {
		moved = move(100)
	}
	for _, master := range []*Node{to, from, third} {
		must(t, master.Do(ctx, "cluster", "setslot", slot, "node", toID).Err())
	}
	// The new owner's claim must have spread before the next change can build on it.
	for _, node := range r.nodes() {
		Await(t, "the slot's new owner to be known", func() bool { return node == to || node.redirects(t, key, to) })
	}
}

func (n *Node) redirects(t testing.TB, key string, to *Node) bool {
	err := n.Exists(t.Context(), key).Err()
	return redis.HasErrorPrefix(err, "MOVED") && strings.HasSuffix(err.Error(), " "+to.Addr())
}
