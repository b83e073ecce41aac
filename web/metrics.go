package web

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics is what Prometheus scrapes. No label holds anything that a client chose.
type metrics struct {
	// operating has the metrics of the server and its store, and withChosen those and the chosen ones.
	operating, withChosen http.Handler

	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	inFlight  prometheus.Gauge
}

func newMetrics(config Config, chosen *chosenCollector, log *slog.Logger) *metrics {
	svc, registry, totals := config.Service, prometheus.NewRegistry(), prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), storeCollector{svc, log})
	registry.MustRegister(deliveryCollector{svc, config.Deliveries, log}, intakeCollector{config.Intake, log})
	if config.Certificate != nil {
		registry.MustRegister(certificateCollector{config.Certificate})
	}
	totals.MustRegister(chosen)
	options := promhttp.HandlerOpts{ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError)}
	with := promauto.With(registry)
	return &metrics{
		operating:  promhttp.HandlerFor(registry, options),
		withChosen: promhttp.HandlerFor(prometheus.Gatherers{registry, totals}, options),
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "rollcall_http_requests_total", Help: "Requests that have ended.",
		}, []string{"method", "route", "status"}),
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "rollcall_http_request_duration_seconds", Help: "How long requests took.",
			Buckets: []float64{.001, .005, .025, .1, .25, 1, 2.5, 10, 60},
		}, []string{"route"}),
		inFlight: with.NewGauge(prometheus.GaugeOpts{Name: "rollcall_http_requests_in_flight", Help: "Requests in progress."}),
	}
}

func (m *metrics) count(method, route string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
}
