package main

import (
	"context"
	"fmt"
	"time"
)

// race is one question, put to Redis by a recipe and to Rollcall.
type race struct {
	name, work string
	// needs begins with a dataset on the server that is asked.
	needs    []*dataset
	recipe   *recipe
	question func(population) question
	// warmUp asks other questions, which read the same bitmaps. Without it there is no warm time.
	warmUp func(population) []question
	store  func(population) Store
	// cold and warm are how many times faster than the recipe Rollcall must be. 0 is no target.
	cold, warm float64
	// onlyWarm leaves out a cold time that another row has.
	onlyWarm bool
}

func (r *race) row() measurement { return measurement{r.name, r.needs, r.take} }

// take has the three times taken in turn, so that a busy spell slows all of them.
func (r *race) take(ctx context.Context, b *bench) error {
	s := b.sites[r.needs[0]]
	var states []bool
	if !r.onlyWarm {
		states = append(states, false)
	}
	if r.warmUp != nil {
		states = append(states, true)
	}
	var theirs times
	ours := map[bool]times{}
	for run := range b.runs {
		want, err := s.baseline(ctx, r.recipe, s.population, run)
		if err != nil {
			return err
		}
		theirs = append(theirs, want.Took)
		for _, warm := range states {
			took, err := r.once(ctx, b, s, s.population, warm, run)
			if err != nil {
				return err
			}
			ours[warm] = append(ours[warm], took)
		}
	}
	for _, warm := range states {
		target := r.cold
		if warm {
			target = r.warm
		}
		b.addSpeed(r.work+", "+stateName(warm), r.recipe.name, theirs, ours[warm], target)
	}
	return nil
}

func stateName(warm bool) string {
	if warm {
		return "warm"
	}
	return "cold"
}

func (r *race) trial(p population, warm bool) trial {
	t := trial{Ask: []question{r.question(p)}}
	if warm {
		t.WarmUp = r.warmUp(p)
	}
	if r.store != nil {
		t.Store = r.store(p)
	}
	return t
}

// once times Rollcall, and checks its answer.
func (r *race) once(ctx context.Context, b *bench, s *site, p population, warm bool, run int) (time.Duration, error) {
	want, err := s.baseline(ctx, r.recipe, p, 0)
	if err != nil {
		return 0, err
	}
	got, err := b.try(ctx, s, r.name+"-"+stateName(warm), run, r.trial(p, warm))
	if err != nil {
		return 0, err
	}
	if err := agree(want.Numbers, got.Answers[0].Numbers); err != nil {
		return 0, fmt.Errorf("%s: %w", stateName(warm), err)
	}
	return got.Answers[0].Took, nil
}

// times is Rollcall's time in each run, for a row that does not show the recipe's.
func (r *race) times(ctx context.Context, b *bench, s *site, p population, warm bool) (times, error) {
	return b.repeat(func(run int) (time.Duration, error) { return r.once(ctx, b, s, p, warm, run) })
}

func (b *bench) repeat(once func(run int) (time.Duration, error)) (times, error) {
	all := make(times, b.runs)
	for run := range all {
		var err error
		if all[run], err = once(run); err != nil {
			return nil, err
		}
	}
	return all, nil
}
