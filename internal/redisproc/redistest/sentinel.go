package redistest

import (
	"testing"

	"github.com/redis/go-redis/v9"
)

const masterName = "main"

func (r *Redis) startSentinel(t testing.TB) {
	t.Helper()
	s := &shard{r.startNode(t, r.args...), r.startNode(t, r.args...)}
	must(t, s.replica.Do(t.Context(), "replicaof", "127.0.0.1", s.master.port()).Err())
	// A Sentinel asks for the replicas when it starts, and then only every ten seconds.
	Await(t, "the replica to connect", func() bool { return s.master.replication(t, "connected_slaves") == "1" })
	r.shards, r.Sentinel = []*shard{s}, r.startNode(t, "--sentinel", "monitor", masterName, "127.0.0.1", s.master.port(), "1")
	r.URL = "redis+sentinel://" + r.Sentinel.Addr() + "/" + masterName
	r.Client = redis.NewFailoverClient(&redis.FailoverOptions{
		MasterName: masterName, SentinelAddrs: []string{r.Sentinel.Addr()}, ReadTimeout: patience, TLSConfig: r.certs.client(),
	})
}
