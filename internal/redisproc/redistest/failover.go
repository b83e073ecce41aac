package redistest

import "testing"

// Replicate waits until the replica of a key's master has what the master has now.
func (r *Redis) Replicate(t testing.TB, key string) {
	t.Helper()
	r.shardOf(t, key).replicate(t)
}

func (s *shard) replicate(t testing.TB) {
	t.Helper()
	written := s.master.offset(t)
	Await(t, "the replica to catch up", func() bool {
		return s.replica.replication(t, "master_link_status") == "up" && s.replica.offset(t) >= written
	})
}

// Failover kills the master of a key, once its replica has every write that it
// acknowledged, and promotes the replica. It returns the dead server.
func (r *Redis) Failover(t testing.TB, key string) *Node {
	t.Helper()
	s := r.shardOf(t, key)
	s.replicate(t)
	must(t, s.master.Do(t.Context(), "client", "pause", patience.Milliseconds(), "write").Err())
	s.replicate(t)
	return r.promote(t, s, key)
}

// FailoverLosing is a Failover to a replica that lacks what lost has written.
func (r *Redis) FailoverLosing(t testing.TB, key string, lost func()) {
	t.Helper()
	s := r.shardOf(t, key)
	s.replicate(t)
	must(t, s.master.ACLSetUser(t.Context(), "default", "-psync", "-sync").Err())
	must(t, s.master.ClientKillByFilter(t.Context(), "type", "replica").Err())
	lost()
	r.promote(t, s, key)
}

// Rejoin restarts a Cluster's dead master, which becomes a replica.
func (r *Redis) Rejoin(t testing.TB, dead *Node) {
	t.Helper()
	dead.Restart(t)
	Await(t, "the old master to follow the new", func() bool { return dead.replication(t, "master_link_status") == "up" })
	r.awaitCluster(t)
}

func (r *Redis) promote(t testing.TB, s *shard, key string) *Node {
	t.Helper()
	ctx, dead := t.Context(), s.master
	dead.Kill()
	s.master, s.replica = s.replica, dead
	if r.shape == Watched {
		Await(t, "the Sentinel to choose a replica", func() bool {
			return r.Sentinel.Do(ctx, "sentinel", "failover", masterName).Err() == nil
		})
	} else if !r.Elect {
		must(t, s.master.Do(ctx, "cluster", "failover", "takeover").Err())
	}
	Await(t, "the promotion", func() bool { return s.master.replication(t, "role") == "master" })
	for _, other := range r.shards {
		Await(t, "the new master to be known", func() bool { return other == s || other.master.redirects(t, key, s.master) })
	}
	return dead
}
