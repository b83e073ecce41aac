package main

import (
	"context"
	"fmt"
	"time"
)

// baseline is a way to answer a question without Rollcall. String describes it in the report.
type baseline interface {
	fmt.Stringer
	answer(context.Context, *site, population) (answer, error)
}

type baselineKey struct {
	baseline baseline
	of       population
	run      int
}

// slowBaseline is long enough to even out a busy spell, so a baseline that takes longer is timed only once.
const slowBaseline = 10 * time.Second

// baseline times a baseline once in each run, however many rows ask for it.
func (s *site) baseline(ctx context.Context, b baseline, p population, run int) (answer, error) {
	if first := s.baselines[baselineKey{b, p, 0}]; first.Took > slowBaseline {
		return first, nil
	}
	key := baselineKey{b, p, run}
	if got, done := s.baselines[key]; done {
		return got, nil
	}
	got, err := b.answer(ctx, s, p)
	if err != nil {
		return answer{}, fmt.Errorf("the baseline: %w", err)
	}
	s.baselines[key] = got
	return got, nil
}
