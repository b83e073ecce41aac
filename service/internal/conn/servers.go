package conn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// Server is what one master says of its memory. A figure that it withholds is nil or empty.
type Server struct {
	Addr, RunID string
	// DB is the database in use, and Keys counts its keys.
	DB   int
	Keys *int64
	// Max is 0 where there is no limit.
	Used, Max, Evicted *int64
	Policy             string
	// OnDisk says that it is Kvrocks, of which Used and Max are bytes of disk.
	OnDisk bool
}

// Is reports whether both are one process, perhaps reached by two addresses.
func (s Server) Is(other Server) bool {
	if s.RunID != "" && other.RunID != "" {
		return s.RunID == other.RunID
	}
	return s.Addr == other.Addr
}

// Servers describes every master, by address. It needs no CONFIG, which hosted services remove.
func (c *Conn) Servers(ctx context.Context) ([]Server, error) {
	var (
		turn    sync.Mutex
		servers []Server
	)
	add := func(ctx context.Context, node *redis.Client, addr string) error {
		server, err := describe(ctx, node, addr)
		turn.Lock()
		defer turn.Unlock()
		servers = append(servers, server)
		return err
	}
	var err error
	switch client := c.UniversalClient.(type) {
	case *redis.ClusterClient:
		err = client.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return add(ctx, node, node.Options().Addr) })
	case *redis.Client:
		err = add(ctx, client, c.addr)
	}
	slices.SortFunc(servers, func(a, b Server) int { return cmp.Compare(a.Addr, b.Addr) })
	return servers, c.explainIn(ctx, err)
}

func describe(ctx context.Context, node *redis.Client, addr string) (Server, error) {
	server := Server{Addr: addr, DB: node.Options().DB}
	keys, err := node.DBSize(ctx).Result()
	if err == nil {
		server.Keys = &keys
	} else if !refused(err) {
		return server, err
	}
	info, err := node.Info(ctx).Result()
	if err != nil && !refused(err) {
		return server, err
	}
	number := func(field string) *int64 {
		if n, err := strconv.ParseInt(infoField(info, field), 10, 64); err == nil {
			return &n
		}
		return nil
	}
	if isKvrocks(info) {
		// Its DBSIZE is that of the last DBSIZE SCAN. Its files leave out what is only in the log and in memory so far.
		server.OnDisk, server.Keys, server.Max, server.Evicted = true, nil, number("max_db_size"), new(int64)
		if server.Used = number("used_db_size"); server.Used != nil {
			*server.Used += *cmp.Or(number("cur_mem_tables"), new(int64))
		}
		return server, nil
	}
	server.RunID, server.Policy = infoField(info, "run_id"), infoField(info, "maxmemory_policy")
	server.Used, server.Max, server.Evicted = number("used_memory"), number("maxmemory"), number("evicted_keys")
	return server, nil
}

func infoField(info, field string) string {
	_, rest, _ := strings.Cut(info, "\n"+field+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// refused reports whether a working server declined a command: by ACL, for the key's type, or as unknown.
func refused(err error) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return ok && (Unreadable(err) || strings.HasPrefix(reply.Error(), "ERR "))
}
