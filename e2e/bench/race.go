package main

import (
	"context"
	"fmt"
	"time"
)

// race is one question, put to a baseline and to Rollcall.
type race struct {
	name, work string
	// needs begins with a dataset on the server that is asked.
	needs    []*dataset
	baseline baseline
	question func(population) question
	// states has a row each.
	states []state
	// warmUp is for the warm state. It asks other questions, which read the same bitmaps.
	warmUp func(population) []question
	store  func(population) Store
}

func (r *race) row() measurement { return measurement{r.name, r.needs, r.take} }

// take has the times taken in turn, so that a busy spell slows all of them.
func (r *race) take(ctx context.Context, b *bench) error {
	s := b.sites[r.needs[0]]
	var theirs times
	ours := map[state]times{}
	for run := range b.runs {
		want, err := s.baseline(ctx, r.baseline, s.population, run)
		if err != nil {
			return err
		}
		theirs = append(theirs, want.Took)
		for _, state := range r.states {
			took, err := r.once(ctx, b, s, s.population, state, run)
			if err != nil {
				return err
			}
			ours[state] = append(ours[state], took)
		}
	}
	for _, state := range r.states {
		b.addSpeed(state.goal(r.name), state.label(r.work), r.baseline.String(), theirs, ours[state])
	}
	return nil
}

func (r *race) trial(p population, state state) trial {
	t := trial{State: state, Ask: []question{r.question(p)}}
	if state == warm {
		t.WarmUp = r.warmUp(p)
	}
	if r.store != nil {
		t.Store = r.store(p)
	}
	return t
}

// once times Rollcall, and checks its answer.
func (r *race) once(ctx context.Context, b *bench, s *site, p population, state state, run int) (time.Duration, error) {
	want, err := s.baseline(ctx, r.baseline, p, 0)
	if err != nil {
		return 0, err
	}
	got, err := b.try(ctx, s, r.name+"-"+string(state), run, r.trial(p, state))
	if err != nil {
		return 0, err
	}
	if err := agree(want.Numbers, got.Answers[0].Numbers); err != nil {
		return 0, fmt.Errorf("%s: %w", state, err)
	}
	return got.Answers[0].Took, nil
}

// times is Rollcall's time in each run, for a row that does not show the baseline's.
func (r *race) times(ctx context.Context, b *bench, s *site, p population, state state) (times, error) {
	return b.repeat(func(run int) (time.Duration, error) { return r.once(ctx, b, s, p, state, run) })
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
