package conn

import (
	"context"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// replicaOptions are the options of go-redis that send reads to replicas.
var replicaOptions = []string{"read_only", "route_by_latency", "route_randomly", "replica_only"}

// OpenStore is Open for the Redis that Rollcall writes to. It ignores the options that send reads to
// replicas, because a write builds on what it has read. diagnose, which may be nil, is asked
// for the cause whenever a connection breaks or cannot be made, and returns the zero Message if it knows none.
func OpenStore(ctx context.Context, url string, diagnose func() message.Message) (*Conn, error) {
	target, err := parseTarget(url)
	if err != nil {
		return nil, err
	}
	options := target.url.Query()
	for _, name := range replicaOptions {
		options.Del(name)
	}
	target.url.RawQuery = options.Encode()
	return target.open(ctx, diagnose)
}

// RefuseOld fails on a server from before Redis 7.0, which lacks the options of EXPIRE that the scripts use. To
// try those would be a write, so it tries EXPIRETIME, which came with them, on a key that the user may read.
func (c *Conn) RefuseOld(ctx context.Context, key string) error {
	bounded, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	if !redis.HasErrorPrefix(c.ExpireTime(bounded, key).Err(), "unknown command") {
		return nil // any other failure shows in the next command
	}
	version := message.Text(infoField(c.Info(bounded, "server").Val(), "redis_version"))
	if version.IsZero() {
		version = message.New("6 or older")
	}
	return fault.New(fault.Unavailable, "the store needs Redis 7.0 or later, or Valkey, and the server at %s (Redis %s) lacks its command EXPIRETIME: "+
		"upgrade that server, or keep the store elsewhere and give this one as --source", c.addr, version)
}
