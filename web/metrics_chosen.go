package web

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"rollcall/service"
	"rollcall/service/period"
)

// A reading is kept for twenty times as long as it took, within bounds, so that scrapes take little of the store's time.
const (
	readingRestFactor = 20
	leastReadingRest  = 10 * time.Second
	mostReadingRest   = 10 * time.Minute
)

// chosenDays labels the days of a reading by how long ago they are.
var chosenDays = [...]string{"today", "yesterday"}

// These are the states that a chosen metric has beside those of a number.
const (
	statePending   service.State = "pending"   // it has not been worked out yet for this day
	stateUndefined service.State = "undefined" // it divides by zero
	stateFailed    service.State = "failed"
)

// reading is a chosen metric as it was worked out at one time.
type reading struct {
	days [len(chosenDays)]dayValue
	// at is when it was begun, due when to read again, and void when its days are no longer today and yesterday.
	at, due, void time.Time
	failure       string
}

// dayValue has no value where that is not known.
type dayValue struct {
	value *float64
	state service.State
}

// gauge is a chosen metric with its last reading.
type gauge struct {
	ChosenMetric
	last reading
	// done is closed when the latest reading ends, and is nil once it has.
	done chan struct{}
}

// chosenCollector works out the chosen metrics when they are scraped. Each is read on its own, and one that is slow
// goes on after the scrape, for a later one to report.
type chosenCollector struct {
	service  *service.Service
	log      *slog.Logger
	timeouts *timeouts
	// stopped ends the readings under way.
	stopped context.Context
	stop    context.CancelFunc

	mu     sync.Mutex
	gauges []gauge
}

func newChosenCollector(config Config, log *slog.Logger, waits *timeouts) *chosenCollector {
	c := &chosenCollector{service: config.Service, log: log, timeouts: waits}
	c.stopped, c.stop = context.WithCancel(context.Background())
	for _, chosen := range config.Metrics {
		c.gauges = append(c.gauges, gauge{ChosenMetric: chosen})
	}
	return c
}

// Describe announces no metrics, since a value exists only while it is known.
func (*chosenCollector) Describe(chan<- *prometheus.Desc) {}

func (c *chosenCollector) Collect(to chan<- prometheus.Metric) {
	patience, cancel := context.WithTimeout(c.stopped, c.timeouts.scrape)
	defer cancel()
	for _, done := range c.readThoseDue() {
		select {
		case <-done:
		case <-patience.Done():
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.gauges {
		g.report(samples(to), c.service.Home().Now())
	}
}

func (g gauge) report(out samples, now time.Time) {
	current := now.Before(g.last.void)
	if current {
		out.add("metric_timestamp_seconds", "When a chosen metric was last worked out.", float64(g.last.at.Unix()), prometheus.Labels{"metric": g.name})
	}
	for i, day := range chosenDays {
		found := dayValue{state: statePending}
		if current {
			found = g.last.days[i]
		}
		out.add("metric_state", "1 for the state of a chosen metric on a day.", 1, prometheus.Labels{"metric": g.name, "day": day, "state": string(found.state)})
		if found.value != nil {
			out.add("metric_value", "What a chosen metric comes to on a day, if that is known.", *found.value, prometheus.Labels{"metric": g.name, "day": day})
		}
	}
}

// readThoseDue begins the readings that are due, and returns what to wait for.
func (c *chosenCollector) readThoseDue() (underWay []chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.service.Home().Now()
	for i := range c.gauges {
		g := &c.gauges[i]
		if g.done == nil && (!now.Before(g.last.due) || !now.Before(g.last.void)) {
			g.done = make(chan struct{})
			go c.renew(g)
		}
		if g.done != nil {
			underWay = append(underWay, g.done)
		}
	}
	return underWay
}

func (c *chosenCollector) renew(g *gauge) {
	ctx, cancel := context.WithTimeout(service.WithoutWho(service.WithoutIDs(c.stopped)), c.timeouts.question)
	defer cancel()
	began := time.Now()
	r, err := c.read(ctx, g.metric)
	r.due = c.service.Home().Now().Add(min(max(leastReadingRest, readingRestFactor*time.Since(began)), mostReadingRest))
	if err != nil {
		r.failure, r.void = err.Error(), r.due.Add(mostReadingRest)
		for i := range r.days {
			r.days[i] = dayValue{state: stateFailed}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && r.failure != g.last.failure && c.stopped.Err() == nil {
		c.log.Warn("cannot work out a chosen metric", "metric", g.name, "error", err)
	}
	close(g.done)
	g.last, g.done = r, nil
}

func (c *chosenCollector) read(ctx context.Context, metric string) (r reading, err error) {
	r.at = c.service.Home().Now()
	now, err := c.service.Now(ctx)
	if err != nil {
		return r, err
	}
	today := period.DayOf(now)
	r.void = (today + 1).Start(now.Location())
	for ago := range r.days {
		// A period in the metric, such as [last 7d], is taken as it was meant on that day.
		result, err := c.service.Metric(service.OnDay(ctx, today-period.Day(ago)), service.MetricRequest{Metric: metric, Compare: "none"})
		if err != nil {
			return r, err
		}
		found := dayValue{result.Value.Float(), result.State}
		if ago > 0 && slices.Equal(result.Counted, []period.Range{period.Daily.Of(today)}) { // tags and dimensions have no history
			found = dayValue{state: service.Missing}
		} else if found.value == nil && (found.state == service.Complete || found.state == service.Partial) {
			found.state = stateUndefined
		}
		r.days[ago] = found
	}
	return r, nil
}
