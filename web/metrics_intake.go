package web

import (
	"context"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"rollcall/service/intake"
)

// intakeCollector reads the feeds and the rows set aside at each scrape. A sample names a feed, but never its address or a token.
type intakeCollector struct {
	intake *intake.Intake
	log    *slog.Logger
}

// Describe announces no metrics, since these exist only while Redis answers.
func (intakeCollector) Describe(chan<- *prometheus.Desc) {}

func (i intakeCollector) Collect(to chan<- prometheus.Metric) {
	if err := i.collect(samples(to)); err != nil {
		i.log.Warn("cannot measure the intake", "error", err)
	}
}

func (i intakeCollector) collect(out samples) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	feeds, err := i.intake.Feeds(ctx)
	if err != nil {
		return err
	}
	for _, f := range feeds {
		of := prometheus.Labels{"feed": f.Name}
		out.add("feed_state", "1 for the state that a feed is in.", 1, prometheus.Labels{"feed": f.Name, "state": string(f.State)})
		out.add("feed_lag_seconds", "How long ago a feed last had every row of its source.", float64(f.LagSeconds), of)
		if f.Behind != nil {
			out.add("feed_rows_behind", "Rows that a feed has yet to read.", float64(*f.Behind), of)
		}
		for outcome, count := range map[string]int64{"taken": f.Taken, "set_aside": f.SetAside} {
			out.add("feed_rows_total", "Rows that a feed has read.", float64(count), prometheus.Labels{"feed": f.Name, "outcome": outcome})
		}
	}
	counts, err := i.intake.AsideCounts(ctx)
	if err != nil {
		return err
	}
	byKind := map[intake.OriginKind]int64{intake.FromFeed: 0, intake.FromToken: 0, intake.FromCommand: 0}
	for source, count := range counts {
		byKind[source.Kind] += count
	}
	for kind, count := range byKind {
		out.add("set_aside_rows", "Rows set aside since their source's list was last empty.", float64(count), prometheus.Labels{"from": string(kind)})
	}
	return nil
}
