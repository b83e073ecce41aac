package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc"
	"rollcall/service"
	"rollcall/service/period"
)

// size is how much data there is.
type size struct{ Users, Days int }

// days lies in the past, so that no number is partial.
func (s size) days() period.Range {
	first := period.Date(2024, time.January, 1)
	return period.Range{From: first, To: first + period.Day(s.Days-1)}
}

func (s size) scope() service.Scope {
	return service.Scope{From: s.days().From.String(), To: s.days().To.String()}
}

// row is one question, put to Redis by the recipe and to Rollcall. Both give
// their numbers in the same order.
type row struct {
	name     string
	needs    []*dataset
	recipe   func(context.Context, *redis.Client, size) ([]int64, error)
	rollcall func(context.Context, *service.Service, size) ([]int64, error)
	// warmUp asks another question, which reads the same bitmaps.
	warmUp func(context.Context, *service.Service, size) error
	// cold and warm are how many times faster than the recipe Rollcall must be at full size.
	cold, warm float64
}

// dataset is written once, in both forms, for the rows that need it.
type dataset struct {
	name  string
	write func(context.Context, *redis.Client, *service.Service, size) error
}

func openService(ctx context.Context, url string) (*service.Service, error) {
	return service.Open(ctx, service.Config{Redis: url, Timezone: "UTC"})
}

func bench(ctx context.Context, opt options, out io.Writer) error {
	chosen, err := opt.choose()
	if err != nil {
		return err
	}
	server, err := redisproc.Start(ctx, redisproc.Options{Program: opt.program, TCP: opt.tcp})
	if err != nil {
		return err
	}
	defer server.Stop() //nolint:errcheck // only its temporary directory can be left
	address, err := redis.ParseURL(server.URL())
	if err != nil {
		return err
	}
	address.ReadTimeout, address.ContextTimeoutEnabled = -1, true // a recipe may block Redis for minutes
	plain := redis.NewClient(address)
	defer plain.Close()

	if err := fill(ctx, server.URL(), plain, opt.size, chosen); err != nil {
		return err
	}
	var results []*result
	for _, r := range chosen {
		measured, err := measure(ctx, r, server.URL(), plain, opt)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		results = append(results, measured)
	}
	info, err := plain.InfoMap(ctx, "server").Result()
	if err != nil {
		return err
	}
	if err := report(out, opt, info["Server"], results); err != nil || opt.size != full {
		return err
	}
	var misses []error
	for _, r := range results {
		misses = append(misses, r.misses()...)
	}
	return errors.Join(misses...)
}

func fill(ctx context.Context, url string, plain *redis.Client, s size, chosen []*row) error {
	svc, err := openService(ctx, url)
	if err != nil {
		return err
	}
	defer debug.FreeOSMemory() // so that no collection here runs beside a trial
	defer svc.Close()
	written := map[*dataset]bool{}
	for _, r := range chosen {
		for _, data := range r.needs {
			if written[data] {
				continue
			}
			log.Printf("Writing %s", data.name)
			if err := data.write(ctx, plain, svc, s); err != nil {
				return fmt.Errorf("writing %s: %w", data.name, err)
			}
			written[data] = true
		}
	}
	return nil
}

// measure takes the three times in turn, so that a busy spell slows all of them.
func measure(ctx context.Context, r *row, url string, plain *redis.Client, opt options) (*result, error) {
	measured := &result{row: r}
	for run := range opt.runs {
		log.Printf("Timing %s, run %d of %d", r.name, run+1, opt.runs)
		began := time.Now()
		want, err := r.recipe(ctx, plain, opt.size)
		if err != nil {
			return nil, err
		}
		measured.recipeTimes, measured.numbers = append(measured.recipeTimes, time.Since(began)), len(want)
		for _, warm := range []bool{false, true} {
			got, err := trial{Row: r.name, URL: url, Size: opt.size, Warm: warm, Profiles: opt.profiles}.spawn(ctx)
			if err != nil {
				return nil, err
			}
			if err := agree(want, got.Numbers); err != nil {
				return nil, err
			}
			if warm {
				measured.warmTimes = append(measured.warmTimes, got.Took)
			} else {
				measured.coldTimes = append(measured.coldTimes, got.Took)
			}
		}
	}
	return measured, nil
}

func agree(recipe, rollcall []int64) error {
	if len(recipe) != len(rollcall) {
		return fmt.Errorf("the recipe gives %d numbers, and Rollcall %d", len(recipe), len(rollcall))
	}
	for i := range recipe {
		if recipe[i] != rollcall[i] {
			return fmt.Errorf("number %d is %d by the recipe, and %d by Rollcall", i+1, recipe[i], rollcall[i])
		}
	}
	if !slices.ContainsFunc(recipe, func(n int64) bool { return n != 0 }) {
		return errors.New("every number is 0, which proves nothing; use more users")
	}
	return nil
}
