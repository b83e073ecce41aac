package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
)

// result is the times of one row.
type result struct {
	*row
	numbers                           int
	recipeTimes, coldTimes, warmTimes times
}

// times has one for each run.
type times []time.Duration

func (t times) median() time.Duration {
	sorted := slices.Sorted(slices.Values(t))
	return (sorted[(len(t)-1)/2] + sorted[len(t)/2]) / 2
}

func (t times) String() string {
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return fmt.Sprintf("%.1f (%.1f-%.1f)", ms(t.median()), ms(slices.Min(t)), ms(slices.Max(t)))
}

// speedUp is how many times faster than the recipe some of Rollcall's times are.
func (r *result) speedUp(rollcall times) float64 {
	return float64(r.recipeTimes.median()) / float64(rollcall.median())
}

func (r *result) misses() []error {
	var misses []error
	check := func(state string, rollcall times, target float64) {
		if got := r.speedUp(rollcall); got < target {
			misses = append(misses, fmt.Errorf("%s, %s: %.2f times as fast as the recipe, and the target is %g", r.name, state, got, target))
		}
	}
	check("cold", r.coldTimes, r.cold)
	check("warm", r.warmTimes, r.warm)
	return misses
}

// report prints the results. server is the section of INFO of that name.
func report(out io.Writer, opt options, server map[string]string, results []*result) error {
	product, link := "Redis "+server["redis_version"], "a Unix socket"
	if version := server["valkey_version"]; version != "" {
		product = "Valkey " + version
	}
	if opt.tcp {
		link = "loopback TCP"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s users over %d days, in %s on %s; %d cores, %s/%s, %s\n", humanize.Comma(int64(opt.Users)), opt.Days,
		product, link, runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Fprintf(&text, "Milliseconds: the median of %d runs (least-most). Every number agreed in every run.\n\n", opt.runs)
	fmt.Fprintln(&text, "question\tnumbers\trecipe\tRollcall cold\tRollcall warm\tcold speed-up\twarm speed-up")
	for _, r := range results {
		fmt.Fprintf(&text, "%s\t%d\t%v\t%v\t%v\t%.1fx (target %g)\t%.1fx (target %g)\n", r.name, r.numbers,
			r.recipeTimes, r.coldTimes, r.warmTimes, r.speedUp(r.coldTimes), r.cold, r.speedUp(r.warmTimes), r.warm)
	}
	if opt.size != full {
		fmt.Fprintln(&text, "\nThe targets are for the default size, so they were not checked.")
	}
	columns := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(columns, text.String()); err != nil {
		return err
	}
	return columns.Flush()
}
