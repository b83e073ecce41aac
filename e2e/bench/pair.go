package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// pair is one question put to two stores, which must give the same answer in about the same time.
type pair struct {
	name, work string
	// against describes the usual store.
	against       string
	state         state
	usual, tested contender
	want          []int64
}

type contender struct {
	site  *site
	trial trial
}

// longTrial is a time after which compare takes no more runs, since noise is a small part of it.
const longTrial = 2 * time.Second

// compare has the two take turns, so that a busy spell slows both. It has more
// runs than other rows, since it looks for a small difference between short times.
func (b *bench) compare(ctx context.Context, p pair) error {
	var took [2]times
	for range 2*b.runs - 1 {
		for i, c := range []contender{p.usual, p.tested} {
			// The tested store's profile takes the place of the other's.
			got, err := b.spawn(ctx, c.site, p.name+"-"+string(p.state), c.trial)
			if err == nil {
				err = agree(p.want, got.Answers[0].Numbers)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", p.state.label([]string{p.against, p.work}[i]), err)
			}
			took[i] = append(took[i], got.Answers[0].Took)
		}
		if slices.Min(took[1]) > longTrial {
			break
		}
	}
	b.addPair(p.state.goal(p.name), p.state.label(p.work), p.against, took[0], took[1])
	return nil
}

// addPair sets Rollcall's times against its own in the usual case.
func (r *report) addPair(goal, work, against string, usual, tested times) {
	longer := tested.over(usual)
	r.add(pairTable, judge(goal, longer), work, against, usual.String(), tested.String(), figure(longer))
}
