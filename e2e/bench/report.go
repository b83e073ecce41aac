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

// hasAVX512 says whether the engine's widest kernels can run.
var hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VPOPCNTDQ && cpu.X86.HasBMI2

// table is the head of one Markdown table. Every table ends with the columns of a verdict.
type table struct {
	title   string
	columns []string
}

var (
	speedTable   = &table{"Speed", []string{"Work", "Baseline", "Its time", "Rollcall", "Times faster"}}
	memoryTable  = &table{"Memory in Redis", []string{"Data", "Plain bitmaps", "`all`, once for the store", "Rollcall"}}
	rateTable    = &table{"And-count rate", []string{"Work", "Operands a second", "Of the raw rate"}}
	pagesTable   = &table{"Small and scattered stores", []string{"Store", "Question", "Cold", "The warm table", "Times as long"}}
	pairTable    = &table{"Against the usual case", []string{"Work", "The usual case", "Its time", "This one", "Times as long"}}
	scaleTable   = &table{"Cost against work", []string{"Work", "Smaller", "Larger", "Times as long"}}
	processTable = &table{"Rollcall's process", []string{"Figure", "Measured"}}
	kvrocksTable = &table{"Kvrocks beside Redis, both by loopback TCP", []string{"Figure", "Redis", "Kvrocks", "Kvrocks over Redis"}}
	tables       = []*table{speedTable, memoryTable, rateTable, pagesTable, pairTable, scaleTable, processTable, kvrocksTable}
)

// report gathers the lines of the tables.
type report struct {
	// judged says that a row which is worse than its floor is a failure.
	judged     bool
	preamble   string
	lines      map[*table][]string
	failedRows []error
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

// add also logs the line, so that a long run shows each result as it is known.
func (r *report) add(t *table, v verdict, cells ...string) {
	failed := v.beyondFloor && r.judged
	if failed {
		v.floor += ": **failed**"
	}
	line := markdownRow(append(cells, v.target, v.floor, v.name)...)
	if failed {
		r.failedRows = append(r.failedRows, fmt.Errorf("a row is worse than its floor: %s", line))
	}
	if r.lines == nil {
		r.lines = map[*table][]string{}
	}
	r.lines[t] = append(r.lines[t], line)
	log.Print(line)
}

// addSpeed sets Rollcall's times against a baseline's.
func (r *report) addSpeed(goal, work, baseline string, theirs, ours times) {
	faster := theirs.over(ours)
	r.add(speedTable, judge(goal, faster), work, baseline, theirs.String(), ours.String(), figure(faster))
}

func (r *report) addMemory(goal, data, plain, all string, used int64) {
	r.add(memoryTable, judge(goal, float64(used)), data, plain, all, inBytes(used))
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
		vectors = "no AVX-512 with VPOPCNTDQ"
	}
	r.preamble = fmt.Sprintf("%s users over %d days, in %s on %s; %d cores (%s), %s/%s, %s.\n",
		comma(opt.Users), opt.Days, product, link, runtime.GOMAXPROCS(0), vectors, runtime.GOOS, runtime.GOARCH, runtime.Version())
	if opt.runs > 1 {
		r.preamble += fmt.Sprintf("Times are medians of %d runs, with the least and the most in brackets.\n", opt.runs)
	}
	if r.judged {
		r.preamble += "A missed target is only marked. A row that is worse than its floor fails the run.\n"
	} else {
		r.preamble += "Targets and floors are for the default size, so here only a wrong number fails the run.\n"
	}
	return nil
}

func (r *report) print(out io.Writer) error {
	var text strings.Builder
	text.WriteString(r.preamble)
	for _, t := range tables {
		if lines := r.lines[t]; lines != nil {
			fmt.Fprintf(&text, "\n### %s\n\n%s Target | Floor | Goal |\n|%s\n%s\n", t.title, markdownRow(t.columns...),
				strings.Repeat(" --- |", len(t.columns)+3), strings.Join(lines, "\n"))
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

func (t times) percentile99() time.Duration { return slices.Sorted(slices.Values(t))[len(t)*99/100] }

func (t times) over(other times) float64 { return float64(t.median()) / float64(other.median()) }

func (t times) String() string {
	if slices.Min(t) == slices.Max(t) {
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
