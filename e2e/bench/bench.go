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
)

// measurement adds some lines to the report.
type measurement struct {
	name  string
	needs []*dataset
	take  func(context.Context, *bench) error
}

// dataset is written before the first measurement that needs it, and freed after the last.
type dataset struct {
	name string
	// A dataset has a server of its own, with this population, or is added to that of another.
	// Then its plain keys begin with its name, and stored lists its names in the store.
	population func(size) population
	on         *dataset
	stored     []string
	write      func(context.Context, *site) error
}

// bench is the state of one invocation.
type bench struct {
	options
	report
	began time.Time
	sites map[*dataset]*site
	// imports is by the number of rows.
	imports map[int]*imported
}

func run(ctx context.Context, opt options, out io.Writer) error {
	chosen, err := opt.choose()
	if err != nil {
		return err
	}
	chosen, note, err := opt.findDuckDB(ctx, chosen)
	if err != nil {
		return err
	}
	b := &bench{options: opt, began: time.Now(), report: report{judged: opt.size == full}, sites: map[*dataset]*site{}, imports: map[int]*imported{}}
	defer func() {
		for _, s := range b.sites {
			s.stop()
		}
	}()
	if err := b.scratch(ctx, func(s *site) error { return b.describe(ctx, opt, s) }); err != nil {
		return err
	}
	b.preamble += note
	log.Print(b.preamble)
	var failures []error
	for i, m := range chosen {
		// One failure must not cost the rest of a long run.
		if err := errors.Join(b.take(ctx, m), b.free(ctx, chosen[i+1:])); err != nil {
			log.Printf("%s failed: %v", m.name, err)
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(b.print(out), errors.Join(failures...), errors.Join(b.failedRows...))
}

func (b *bench) take(ctx context.Context, m measurement) error {
	for _, data := range m.needs {
		if err := b.fill(ctx, data); err != nil {
			return fmt.Errorf("writing %s: %w", data.name, err)
		}
	}
	debug.FreeOSMemory() // so that no collection here runs beside a trial
	log.Printf("Measuring %s, %s into the run", m.name, time.Since(b.began).Round(time.Second))
	return m.take(ctx, b)
}

func (b *bench) fill(ctx context.Context, data *dataset) (err error) {
	if b.sites[data] != nil {
		return nil
	}
	var s *site
	if data.on != nil {
		err = b.fill(ctx, data.on)
		s = b.sites[data.on]
	} else {
		s, err = b.start(ctx, data.population(b.size))
	}
	if err != nil {
		return err
	}
	began := time.Now()
	if err := data.write(ctx, s); err != nil {
		if data.on == nil {
			s.stop()
		}
		return err
	}
	b.sites[data] = s
	log.Printf("Wrote %s in %.1f s", data.name, time.Since(began).Seconds())
	return nil
}

// free drops the datasets that none of the remaining measurements needs.
func (b *bench) free(ctx context.Context, remaining []measurement) error {
	needed := map[*dataset]bool{}
	for _, m := range remaining {
		for _, data := range m.needs {
			needed[data], needed[data.on] = true, true
		}
	}
	var err error
	for data, s := range b.sites {
		if needed[data] {
			continue
		}
		delete(b.sites, data)
		if data.on == nil {
			s.stop()
		} else if needed[data.on] {
			err = errors.Join(err, s.drop(ctx, data))
		}
	}
	return err
}

func agree(baseline, rollcall []int64) error {
	if len(baseline) != len(rollcall) {
		return fmt.Errorf("the baseline gives %d numbers, and Rollcall %d", len(baseline), len(rollcall))
	}
	for i := range baseline {
		if baseline[i] != rollcall[i] {
			return fmt.Errorf("number %d is %d by the baseline, and %d by Rollcall", i+1, baseline[i], rollcall[i])
		}
	}
	return notEmpty(baseline)
}

func notEmpty(numbers []int64) error {
	if !slices.ContainsFunc(numbers, func(n int64) bool { return n > 0 }) {
		return errors.New("every number is 0, which proves nothing; use more users")
	}
	return nil
}
