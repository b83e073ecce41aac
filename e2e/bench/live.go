package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
)

var retentionLive = measurement{"retention-live", []*dataset{active}, func(ctx context.Context, b *bench) error {
	s := b.sites[active]
	t := retention.trial(s.population, warm)
	t.Traffic = &traffic{Event: "active", Of: s.population}
	var theirs times
	ours, err := b.repeat(func(run int) (time.Duration, error) {
		want, err := s.baseline(ctx, cellByCell, s.population, run)
		if err != nil {
			return 0, err
		}
		theirs = append(theirs, want.Took)
		got, err := b.spawn(ctx, s, "retention-live", t)
		if err != nil {
			return 0, err
		}
		added := slices.DeleteFunc(got.Served.Records, func(r call[recorded]) bool { return !r.Result.First })
		return got.Answers[0].Took, errors.Join(s.includes(ctx, want.Numbers, got.Answers[0].Numbers, added), s.undo(ctx, t.Traffic, added))
	})
	if err == nil {
		b.addSpeed("retention-live", "retention table while 1,000 users a second are recorded, warm", cellByCell.name, theirs, ours)
	}
	return err
}}

// includes checks a table against the one from before users were added to its last day. It must
// have each user who was acknowledged before the question, and may have those who came during it.
func (s *site) includes(ctx context.Context, before, got []int64, added []call[recorded]) error {
	if len(got) != len(before) {
		return agree(before, got)
	}
	least, most, cell := slices.Clone(before), slices.Clone(before), -1
	for day := s.Days.From; day < s.Days.To; day++ {
		cell += int(s.Days.To - day) // the last of this day's cohort
		pipeline, inCohort := s.plain.Pipeline(), make([]*redis.IntCmd, len(added))
		for i, r := range added {
			inCohort[i] = pipeline.GetBit(ctx, dayKey("active", day), int64(r.Result.User))
		}
		if _, err := pipeline.Exec(ctx); err != nil {
			return err
		}
		for i, r := range added {
			if most[cell] += inCohort[i].Val(); r.Phase != busy {
				least[cell] += inCohort[i].Val()
			}
		}
	}
	for i := range got {
		if got[i] < least[i] || got[i] > most[i] {
			return fmt.Errorf("number %d is %d by Rollcall, and should be from %d to %d", i+1, got[i], least[i], most[i])
		}
	}
	return nil
}

// undo makes the store agree with the plain keys again.
func (s *site) undo(ctx context.Context, t *traffic, added []call[recorded]) error {
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		for _, one := range added {
			if err := svc.Undo(ctx, t.event(one.Result.User)); err != nil {
				return err
			}
		}
		return nil
	})
}
