package jobs

import (
	"context"
	"io"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowAuditNeitherHoldsUpArchivingNorStartsWithEachRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock moves on whenever everything waits
		var archived, begun, ended atomic.Int32
		runner := Every(time.Minute, "archive", func(context.Context) error {
			archived.Add(1)
			return nil
		})
		runner.jobs = append(runner.jobs, job{name: "audit", background: true, run: func(context.Context) error {
			begun.Add(1)
			time.Sleep(7 * time.Minute)
			ended.Add(1)
			return nil
		}})
		ctx, cancel := context.WithTimeout(t.Context(), 25*time.Minute+time.Second)
		defer cancel()
		runner.Loop(ctx, func(job string, err error) { t.Errorf("%s: %v", job, err) })
		if archived.Load() != 26 || begun.Load() != 3 || ended.Load() != 3 {
			t.Errorf("in 25 minutes: %d rounds, and %d audits of which %d were waited for; want 26, 3 and 3", archived.Load(), begun.Load(), ended.Load())
		}
	})
}

func TestEachFailureIsReportedButNotTheEndOfTheLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var reported []string
		Every(time.Minute, "schedules", func(context.Context) error {
			if len(reported) == 2 {
				cancel()
			}
			return io.EOF
		}).Loop(ctx, func(job string, err error) { reported = append(reported, job+": "+err.Error()) })
		if want := []string{"schedules: EOF", "schedules: EOF"}; !slices.Equal(reported, want) {
			t.Errorf("reported %q, want %q", reported, want)
		}
	})
}
