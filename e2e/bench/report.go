package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/cpu"
)

// hasAVX512 says whether the engine's widest kernels can run, which the warm targets assume.
var hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VPOPCNTDQ && cpu.X86.HasBMI2

func warmTarget(target float64) float64 {
	if hasAVX512 {
		return target
	}
	return target / 2
}

// table is the head of one Markdown table. Every table ends with a column for the target.
type table struct {
	title   string
	columns []string
}

var (
	speedTable   = &table{"Speed", []string{"Work", "Baseline", "Its time", "Rollcall", "Times faster"}}
	memoryTable  = &table{"Memory in Redis", []string{"Data", "Plain bitmaps", "`all`, once for the store", "Rollcall"}}
	rateTable    = &table{"And-count rate", []string{"Work", "Operands a second", "Of the raw rate"}}
	pagesTable   = &table{"Small and scattered stores", []string{"Store", "Question", "Cold", "The warm table"}}
	scaleTable   = &table{"Cost against work", []string{"Work", "Smaller", "Larger", "Times as long"}}
	processTable = &table{"Rollcall's process", []string{"Figure", "Measured"}}
	tables       = []*table{speedTable, memoryTable, rateTable, pagesTable, scaleTable, processTable}
)

// verdict is a target, and whether it was met. The zero value is no target.
type verdict struct {
	target string
	missed bool
}

func atLeast(got, target float64) verdict {
	if target == 0 {
		return verdict{}
	}
	return verdict{fmt.Sprintf("at least %g", target), got < target}
}

func atMostBytes(got, limit int64) verdict { return verdict{"at most " + inBytes(limit), got > limit} }

// report gathers the lines of the tables.
type report struct {
	// judged says that a miss is a failure.
	judged   bool
	preamble string
	lines    map[*table][]string
	misses   []error
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

// add also logs the line, so that a long run shows each result as it is known.
func (r *report) add(t *table, v verdict, cells ...string) {
	if v.missed {
		v.target += ": **missed**"
	}
	line := markdownRow(append(cells, v.target)...)
	if v.missed && r.judged {
		r.misses = append(r.misses, fmt.Errorf("a target was missed: %s", line))
	}
	if r.lines == nil {
		r.lines = map[*table][]string{}
	}
	r.lines[t] = append(r.lines[t], line)
	log.Print(line)
}

// addSpeed sets Rollcall's times against a baseline's.
func (r *report) addSpeed(work, baseline string, theirs, ours times, target float64) {
	faster := theirs.over(ours)
	r.add(speedTable, atLeast(faster, target), work, baseline, theirs.String(), ours.String(), figure(faster))
}

func (r *report) describe(ctx context.Context, opt options, s *site) error {
	info, err := s.plain.InfoMap(ctx, "server").Result()
	if err != nil {
		return err
	}
	product, link, vectors := "Redis "+info["Server"]["redis_version"], "a Unix socket", "AVX-512"
	if version := info["Server"]["valkey_version"]; version != "" {
		product = "Valkey " + version
	}
	if opt.tcp {
		link = "loopback TCP"
	}
	if !hasAVX512 {
		vectors = "no AVX-512 with VPOPCNTDQ, so warm targets are halved"
	}
	r.preamble = fmt.Sprintf("%s users over %d days, in %s on %s; %d cores (%s), %s/%s, %s.\n",
		comma(opt.Users), opt.Days, product, link, runtime.GOMAXPROCS(0), vectors, runtime.GOOS, runtime.GOARCH, runtime.Version())
	if opt.runs > 1 {
		r.preamble += fmt.Sprintf("Times are medians of %d runs, with the least and the most in brackets.\n", opt.runs)
	}
	if !r.judged {
		r.preamble += "The targets are for the default size, so a miss here is no failure.\n"
	}
	return nil
}

func (r *report) print(out io.Writer) error {
	var text strings.Builder
	text.WriteString(r.preamble)
	for _, t := range tables {
		if lines := r.lines[t]; lines != nil {
			fmt.Fprintf(&text, "\n### %s\n\n%s Target |\n|%s\n%s\n", t.title, markdownRow(t.columns...),
				strings.Repeat(" --- |", len(t.columns)+1), strings.Join(lines, "\n"))
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// times has one for each run.
type times []time.Duration

func (t times) median() time.Duration {
	sorted := slices.Sorted(slices.Values(t))
	return (sorted[(len(t)-1)/2] + sorted[len(t)/2]) / 2
}

func (t times) over(other times) float64 { return float64(t.median()) / float64(other.median()) }

func (t times) String() string {
	if len(t) == 1 {
		return milliseconds(t[0]) + " ms"
	}
	return fmt.Sprintf("%s ms (%s–%s)", milliseconds(t.median()), milliseconds(slices.Min(t)), milliseconds(slices.Max(t)))
}

func milliseconds(d time.Duration) string { return figure(d.Seconds() * 1000) }

// figure keeps about three digits.
func figure(x float64) string {
	switch {
	case x >= 100:
		return humanize.Comma(int64(x + 0.5))
	case x >= 10:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

func comma(n int) string { return humanize.Comma(int64(n)) }

const megabyte = 1_000_000

func inBytes(n int64) string {
	if n < megabyte {
		return figure(float64(n)/1000) + " KB"
	}
	return figure(float64(n)/megabyte) + " MB"
}
