package audit

import (
	"context"

	"rollcall/service/internal/conn"
)

// CacheUse is the state of this process's cache. Hits and Misses count segments, since it began.
type CacheUse struct {
	Bytes, Limit, Hits, Misses uint64
}

// CacheUse reports on this process's cache. It asks nothing of Redis.
func (s *Service) CacheUse() CacheUse { return CacheUse(s.Engine.CacheUse()) }

// Vitals is what can be learned of the store without reading its keys one by one.
type Vitals struct {
	// Servers is the store's masters, without Growth and Full.
	Servers []ServerUse
	// TextIDs is how many offsets the dictionary has given out, to any process.
	TextIDs uint64
	// Connections is those of this process, and Waits how often it had to wait for a free one.
	Connections, Waits uint64
}

// Vitals reads the figures of the store's servers and connections. It takes a few commands, whatever the size of the store.
func (s *Service) Vitals(ctx context.Context) (Vitals, error) {
	enrolled, err := s.Store.Enrolled(ctx)
	var servers []conn.Server
	if err == nil {
		servers, err = s.Conn.Servers(ctx)
	}
	if err != nil {
		return Vitals{}, err
	}
	vitals := Vitals{TextIDs: enrolled}
	vitals.Connections, vitals.Waits = s.Conn.Pool()
	for _, server := range servers {
		vitals.Servers = append(vitals.Servers, ServerUse{
			Role: "store", Address: server.Addr, Used: server.Used, Limit: server.Max, Policy: server.Policy, Evictions: server.Evicted, OnDisk: server.OnDisk,
		})
	}
	return vitals, nil
}
