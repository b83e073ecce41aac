package web

import "github.com/prometheus/client_golang/prometheus"

// certificateCollector reports on the certificate that is being served.
type certificateCollector struct{ certificate *Certificate }

func (c certificateCollector) Describe(to chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, to)
}

func (c certificateCollector) Collect(to chan<- prometheus.Metric) {
	out, failing := samples(to), 0.0
	if c.certificate.failing.Load() {
		failing = 1
	}
	out.add("tls_expiry_timestamp_seconds", "When the certificate that is being served expires.", float64(c.certificate.Leaf().NotAfter.Unix()), nil)
	out.add("tls_reload_failing", "Whether the certificate's files hold no good pair, so that an older one is served.", failing, nil)
}
