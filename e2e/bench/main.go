// Bench puts the same users into a real Redis twice, in Rollcall's store and as
// plain bitmaps. It asks both the same questions, fails unless every number
// agrees, and prints the times. docs/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
)

// rows lists what is measured. Each is defined in a file of its own.
var rows = []*row{retention}

// full is the size at which the targets hold.
var full = size{Users: 100_000_000, Days: 30}

type options struct {
	size
	program  string
	tcp      bool
	runs     int
	only     string
	profiles string
}

func main() {
	log.SetFlags(0)
	var opt options
	flag.StringVar(&opt.program, "redis-server", "", "the server's `path` (default: redis-server or valkey-server on PATH)")
	flag.IntVar(&opt.Users, "users", full.Users, "how many users")
	flag.IntVar(&opt.Days, "days", full.Days, "how many days")
	flag.IntVar(&opt.runs, "runs", 3, "how often to time each question")
	flag.BoolVar(&opt.tcp, "tcp", false, "connect by loopback TCP instead of a Unix socket")
	flag.StringVar(&opt.only, "rows", "", "measure only the rows whose names match this `regexp`")
	flag.StringVar(&opt.profiles, "profiles", "", "write Rollcall's CPU profiles into this `directory`")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if spec := os.Getenv(trialVariable); spec != "" {
		err = serveTrial(ctx, spec, os.Stdout)
	} else {
		err = bench(ctx, opt, os.Stdout)
	}
	stop()
	if err != nil {
		log.Fatalf("bench: %v", err)
	}
}

// choose checks the options, and returns the rows that they ask for.
func (opt options) choose() ([]*row, error) {
	switch {
	case opt.Users < 1 || int64(opt.Users) > 1<<32:
		return nil, errors.New("-users must be from 1 to 2^32, the most bits in a Redis string")
	case opt.Days < 2 || opt.Days > 365:
		return nil, errors.New("-days must be from 2 to 365")
	case opt.runs < 1:
		return nil, errors.New("-runs must be at least 1")
	}
	only, err := regexp.Compile(opt.only)
	if err != nil {
		return nil, fmt.Errorf("-rows: %w", err)
	}
	chosen := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !only.MatchString(r.name) })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-rows: no row's name matches %q", opt.only)
	}
	return chosen, nil
}
