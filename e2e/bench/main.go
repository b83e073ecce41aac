// Bench puts the same users into a real Redis twice, in Rollcall's store and as
// plain bitmaps. It asks both the same questions, fails unless every number
// agrees and every row is above its floor in goals.go, and prints the results as
// Markdown. docs/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"slices"
)

// measurements is in an order that frees each large dataset before the next is written.
var measurements = []measurement{
	retention.row(), retentionCommand.row(), retentionLua.row(), retentionLive, trend.row(),
	audience.row(), audienceAgain.row(), breakdown.row(), union.row(),
	lifecycle.row(), streaks.row(), stickiness.row(), funnel.row(), experiment, experimentExposed,
	userStreakPlain.row(), userStreakPacked.row(), worstWait, attached.row(), archived, archivedUpkeep,
	memoryDense.row(), memoryDenseLive.row(), memoryIdle.row(), memoryFarApart.row(), memoryNineDigits.row(),
	memoryDimension, memoryPages, memoryGrowth,
	rawRate, pagesOf(smallStore), pagesOf(scatteredStore), scaleUsers,
	duckRetention, duckTrend, duckUnion, duckAudience, duckBreakdown,
	totalsDaily, totalsHalf, totalsCities, totalsSpenders, totalsLifetime, totalsVersions, memoryTotals, apiTotals,
	drivers, userPageUsual, userPageAll,
	memoryUpkeep, scaleDays, historyFirst.row(), historyEver.row(), historyMonths.row(), crowd, merges,
	importSpeed, importScale, parquetImport, apiBatches, kafkaBacklog, segmentPlain, segmentTotals, audit, kvrocks,
}

// size is how much data there is. Every dataset is in proportion to it.
type size struct{ Users, Days int }

// full is the size at which the goals hold.
var full = size{Users: 100_000_000, Days: 30}

type options struct {
	size
	program string
	// duckDB is the path of its program, or "" to leave its rows out.
	duckDB string
	// kvrocks is like duckDB.
	kvrocks  string
	tcp      bool
	runs     int
	only     string
	profiles string
}

func main() {
	log.SetFlags(0)
	if os.Getenv(roleVariable) == commandRole {
		os.Exit(serveCommand())
	}
	var opt options
	flag.StringVar(&opt.program, "redis-server", "", "the server's `path` (default: redis-server or valkey-server on PATH)")
	onPath, _ := exec.LookPath("duckdb")
	flag.StringVar(&opt.duckDB, "duckdb", onPath, "the `path` of DuckDB's program; without one, its rows are left out")
	onPath, _ = exec.LookPath("kvrocks")
	flag.StringVar(&opt.kvrocks, "kvrocks", onPath, "the `path` of Apache Kvrocks, whose name must be kvrocks; without one, its rows are left out")
	flag.IntVar(&opt.Users, "users", full.Users, "how many users; files and key counts follow in proportion")
	flag.IntVar(&opt.Days, "days", full.Days, "how many days; the year of history follows in proportion")
	flag.IntVar(&opt.runs, "runs", 3, "how often to time each question")
	flag.BoolVar(&opt.tcp, "tcp", false, "connect by loopback TCP instead of a Unix socket")
	flag.StringVar(&opt.only, "rows", "", "take only the measurements whose names match this `regexp`")
	flag.StringVar(&opt.profiles, "profiles", "", "write the CPU profiles of Rollcall's questions into this `directory`")
	list := flag.Bool("list", false, "print the names of the measurements")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch {
	case os.Getenv(roleVariable) == trialRole:
		err = serveTrial(ctx, os.Stdin, os.Stdout)
	case *list:
		for _, m := range measurements {
			fmt.Println(m.name)
		}
	default:
		err = run(ctx, opt, os.Stdout)
	}
	stop()
	if err != nil {
		log.Fatalf("bench: %v", err)
	}
}

// choose checks the options, and returns the measurements that they ask for.
func (opt options) choose() ([]measurement, error) {
	switch {
	case opt.Users < 10_000 || int64(opt.Users) > 4_000_000_000:
		return nil, errors.New("-users must be from 10,000 to 4 billion")
	case opt.Days < 3 || opt.Days > 365:
		return nil, errors.New("-days must be from 3 to 365")
	case opt.runs < 1:
		return nil, errors.New("-runs must be at least 1")
	}
	only, err := regexp.Compile(opt.only)
	if err != nil {
		return nil, fmt.Errorf("-rows: %w", err)
	}
	chosen := slices.DeleteFunc(slices.Clone(measurements), func(m measurement) bool { return !only.MatchString(m.name) })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-rows: no name matches %q; -list prints them", opt.only)
	}
	return chosen, nil
}
