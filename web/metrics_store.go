package web

import (
	"context"
	"log/slog"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"rollcall/service"
)

// storeCollector reads the cache, Redis and the last audit at each scrape.
type storeCollector struct {
	service *service.Service
	log     *slog.Logger
}

// Describe announces no metrics, since which ones exist depends on what Redis reports.
func (storeCollector) Describe(chan<- *prometheus.Desc) {}

func (s storeCollector) Collect(to chan<- prometheus.Metric) {
	out := samples(to)
	cache := s.service.CacheUse()
	out.add("cache_bytes", "Memory in the cache of bitmaps.", float64(cache.Bytes), nil)
	out.add("cache_limit_bytes", "The most memory for the cache.", float64(cache.Limit), nil)
	out.add("cache_hits_total", "Segments found in the cache.", float64(cache.Hits), nil)
	out.add("cache_misses_total", "Segments that had to be read from Redis.", float64(cache.Misses), nil)
	if audit := s.service.LastAudit(); audit != nil {
		out.add("audit_timestamp_seconds", "When this process last audited every key.", float64(audit.At.Unix()), nil)
		for _, found := range audit.FindingCounts {
			kind := prometheus.Labels{"kind": found.Kind}
			out.add("audit_findings", "Findings of that audit.", float64(found.Count), kind)
			out.add("audit_finding_bytes", "Memory at stake in those findings.", float64(found.Bytes), kind)
		}
	}
	up := 1.0
	if err := s.collectRedis(out); err != nil {
		s.log.Warn("cannot measure Redis", "error", err)
		up = 0
	}
	out.add("redis_up", "Whether every master of the store answered.", up, nil)
}

func (s storeCollector) collectRedis(out samples) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	vitals, err := s.service.Vitals(ctx)
	if err != nil {
		return err
	}
	out.add("text_ids_total", "Text ids given an offset in the store, by any process.", float64(vitals.TextIDs), nil)
	out.add("redis_connections", "Connections of this process to the store.", float64(vitals.Connections), nil)
	out.add("redis_connection_waits_total", "Times that a command waited for a free connection.", float64(vitals.Waits), nil)
	for _, server := range vitals.Servers {
		addIfKnown := func(name, help string, value *int64) {
			if value != nil {
				out.add(name, help, float64(*value), prometheus.Labels{"server": strings.ToValidUTF8(server.Address, "?")})
			}
		}
		if server.OnDisk {
			addIfKnown("redis_disk_bytes", "The size of Kvrocks's data.", server.Used)
			addIfKnown("redis_disk_limit_bytes", "Kvrocks's max-db-size; 0 is no limit.", server.Limit)
			continue
		}
		addIfKnown("redis_memory_bytes", "A master's used_memory.", server.Used)
		addIfKnown("redis_memory_limit_bytes", "A master's maxmemory; 0 is no limit.", server.Limit)
		addIfKnown("redis_evicted_keys_total", "Keys that a master has evicted.", server.Evictions)
	}
	return nil
}

type samples chan<- prometheus.Metric

// add sends one sample. A name that ends in _total is a counter, by Prometheus's convention, and any other a
// gauge.
func (s samples) add(name, help string, value float64, labels prometheus.Labels) {
	kind := prometheus.GaugeValue
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	s <- prometheus.MustNewConstMetric(prometheus.NewDesc("rollcall_"+name, help, nil, labels), kind, value)
}
